"""Generated migration histories give the same schema on a real engine and in the catalog, and so do their dumps."""

import contextlib
import os
import random
import re

import pytest

from tests.catalog import engines
from tests.catalog.histories import TABLES, Steps
from tests.catalog.printed import printed

SEEDS = int(os.environ.get("GUARD_CATALOG_SEEDS", 3))
STEPS = 100


def engine_facts(engine):
    columns = engine.columns()
    facts = {("columns", relation, *names) for relation, names in columns.items()}
    facts |= {("not-null", table, column) for table, column, not_null in engine.column_rows()
              if not_null and table in TABLES}
    facts |= {("trigger", *row) for row in engine.triggers()}
    for parent, column, *child, delete, update in engine.references():
        rules = [f"{event}:{rule.lower().replace(' ', '-')}" for event, rule in [("delete", delete), ("update", update)]
                 if rule in ("CASCADE", "SET NULL")]
        if parent in columns:
            facts.add(("reference", parent, *child, *rules))
    return facts


def catalog_facts(text):
    """The facts to compare with the engine's, and where each view's columns come from."""
    facts, origins = set(), set()
    for line in text.splitlines():
        if match := re.fullmatch(r"(?:table|view) (\w+)\((.*)\)", line):
            relation = match[1]
            columns = [column.split() for column in match[2].split(", ") if column]
            facts |= {("columns", relation, *(column[0] for column in columns))} if columns else set()
            facts |= {("not-null", relation, column[0]) for column in columns if "not-null" in column}
        elif match := re.fullmatch(r"  referenced\(.*\) (\w+)\((\w+)\)(.*)", line):
            facts.add(("reference", relation, match[1], match[2], *match[3].split()))
        elif match := re.match(r"  trigger (\w+)", line):
            facts.add(("trigger", relation, match[1]))
        elif " <- " in line:
            origins.add((relation, line))
        else:
            assert re.match(r"  (primary|unique|inherits|partition-of)\b", line), line
    return facts, origins


def write_history(engine, dialect, seed, folder):
    choices = random.Random(seed)
    cascade = " CASCADE" if dialect == "postgres" else ""
    for number in range(STEPS):
        step = Steps(dialect, choices, engine.columns())
        # Ending on a new table keeps the dump from being empty.
        statements = step.next() if number < STEPS - 1 else ["CREATE TABLE finish (id integer)"]
        if engine.accepts(statements):
            drops = [f"DROP VIEW IF EXISTS {view}{cascade}" for view in engine.broken_views()]
            assert engine.accepts(drops)
            (folder / f"{number}_step.up.sql").write_text("".join(f"{sql};\n" for sql in statements + drops))


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("dialect", ["postgres", "sqlite", "mysql", "mariadb"])
def test_history_and_dumps_match_the_engine(dialect, seed, server_for, tmp_path):
    if dialect == "sqlite":
        engine = engines.Sqlite(tmp_path / "app.db")
    else:
        engine = (engines.Postgres if dialect == "postgres" else engines.Mysql)(server_for(dialect))
    folder = tmp_path / "migrations"
    folder.mkdir()
    with contextlib.closing(engine.connection):
        write_history(engine, dialect, seed, folder)
        expected = engine_facts(engine)
        dangling = {(child, column) for parent, _, child, column, *_ in engine.references()
                    if parent not in engine.columns()}
        dumps = engine.dumps()
        if dialect == "postgres":
            # pg_dump does not keep an inheriting table's column order, nor a NOT NULL that it has lifted.
            engine.restore(dumps[0])
        dumped = engine_facts(engine)

    facts, origins = catalog_facts(printed(dialect, folder, types=True))
    # CREATE TABLE AS keeps some NOT NULLs in MySQL, and the catalog promises none.
    unpromised = {fact for fact in expected - facts if fact[0] == "not-null" and dialect in ("mysql", "mariadb")}
    # Where a SQLite key's parent is gone, the catalog may take it for a rebuild and keep the key.
    kept = {fact for fact in facts if fact[0] == "reference" and fact[2:4] in dangling}
    assert facts - kept == expected - unpromised
    for number, dump in enumerate(dumps):
        path = tmp_path / f"dump{number}"
        path.write_bytes(dump)
        # A dump spells out each view as the engine now understands it, so this checks the views through every rename.
        assert catalog_facts(printed(dialect, path, types=True)) == (dumped, origins)
