"""Runs testdata/catalog/*.cases.

A case is `== title`, then SQL, then `=>`, then the catalog as printed. Its SQL is one file, or several that each follow
a `>> path` line. `[types]` in a title prints types too, and `[mariadb]` keeps it from MySQL.
"""

import re

import pytest

from tests.catalog.printed import printed
from tests.support.servers import ROOT

SAVED_AS = {
    "clean": lambda text: text.encode(),
    "windows": lambda text: b"\xef\xbb\xbf" + text.rstrip("\n").replace("\n", "\r\n").encode(),
}


def cases():
    for name, dialects in {"postgres": ["postgres"], "sqlite": ["sqlite"], "mysql": ["mysql", "mariadb"]}.items():
        text = (ROOT / f"testdata/catalog/{name}.cases").read_text()
        for case in re.split(r"^== ", text, flags=re.M)[1:]:
            title, rest = case.split("\n", 1)
            sql, expected = rest.split("=>\n")
            for dialect in dialects[-1:] if "[mariadb]" in title else dialects:
                yield pytest.param(dialect, "[types]" in title, sql, expected.strip(), id=f"{dialect}: {title}")


@pytest.mark.parametrize("dialect, types, sql, expected", cases())
def test_case(dialect, types, sql, expected, tmp_path):
    pieces = re.split(r"^>> (.*)\n", sql if sql.startswith(">> ") else ">> 1.sql\n" + sql, flags=re.M)
    for style, encode in SAVED_AS.items():
        for name, text in zip(pieces[1::2], pieces[2::2]):
            path = tmp_path / style / "db" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(encode(text))
        assert printed(dialect, "db", types=types, cwd=tmp_path / style).strip() == expected, style
