import runpy

import pytest

from tests.support.servers import ROOT


@pytest.mark.parametrize("dialect", ["mysql", "mariadb"])
def test_the_keyword_lists_are_the_servers(dialect, server_for):
    script = runpy.run_path(str(ROOT / "scripts/derive-keywords"))
    assert (script["FOLDER"] / f"{dialect}.inc").read_text() == script["derive"](server_for(dialect))
