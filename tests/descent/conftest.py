import contextlib

import pytest

from tests.descent.oracle import Oracle
from tests.differential.conftest import compiler_for, dialect, tally  # noqa: F401


@pytest.fixture
def oracle(dialect, server_for):  # noqa: F811
    with contextlib.closing(Oracle(dialect, None if dialect == "sqlite" else server_for(dialect))) as opened:
        yield opened
