"""The derived tables, as the compiler is built with them."""

import collections
import re

from tests.support.servers import ROOT

FOLDER = ROOT / "grammar/sql/builtins"
Function = collections.namedtuple("Function", "name harmless kind returns type nulls")


def tables(dialect):
    text = (FOLDER / "derived" / f"{dialect}.inc").read_text()
    return dict(re.findall(rf"(?s) {dialect}_(\w+)\[\] = \{{(.*?)\n\}};", text))


def names(dialect, table):
    return re.findall(r'\{"([^"]*)"' if "{" in tables(dialect)[table] else r'"([^"]*)"', tables(dialect)[table])


def harmless(dialect):
    rows = re.findall(r'\{"([^"]*)", (true), (\w+), (\w+), \{(\w+), \w+\}, (\w+),', tables(dialect)["described"])
    return {row[0]: Function(*row) for row in rows}


def types(dialect):
    return {name: kind.lower() for name, kind in re.findall(r'\{"([^"]*)", (\w+)\}', tables(dialect)["types"])}


def extension_members():
    return re.findall(r'\{"([^"]*)", "([^"]*)"\}', tables("postgres")["extension_members"])


def reviewed_as_harmless(dialect):
    text = (FOLDER / "reviewed" / f"{dialect.replace('mariadb', 'mysql')}.txt").read_text()
    return set(" ".join(re.findall(r"\[harmless.*\]([^[]*)", re.sub(r"(?m)^#.*", "", text))).split())
