"""Under a generated condition, the catalog drops a column only if the engine does, and nearly always then."""

import contextlib
import random
import re

import pytest

from tests.catalog import engines
from tests.catalog.printed import printed

BLOCKS = 100


def lookup(choices, dialect, table):
    """A query that has a row if something exists, which it does about half of the time."""
    column = choices.choice(["a", "missing"])
    here = "current_schema()" if dialect == "postgres" else choices.choice(["DATABASE()", "@here"])
    columns = f"information_schema.columns WHERE table_name = '{table}' AND column_name = '{column}'"
    options = [columns, f"{columns} AND table_schema = {here}"] * 4 + [
        f"{columns} AND data_type = 'text'",
        f"information_schema.tables WHERE '{table}' = table_name AND table_type = 'BASE TABLE'"]
    if dialect == "postgres":
        options += [
            f"pg_attribute WHERE attrelid = '{table}'::regclass AND attname = '{column}' AND NOT attisdropped",
            f"pg_attribute WHERE attrelid = to_regclass('{table}') AND attname = '{column}' AND attisdropped = false",
            f"pg_class c JOIN pg_attribute a ON a.attrelid = c.oid WHERE relname = '{table}' AND attname = '{column}'"]
    return choices.choice(options)


def condition(choices, dialect, table, depth=2):
    if depth > 0 and choices.random() < 0.4:
        left, right = (condition(choices, dialect, table, depth - 1) for _ in range(2))
        return choices.choice([f"({left} AND {right})", f"({left} OR {right})", f"(NOT ({left}))"])
    rows = lookup(choices, dialect, table)
    null_test = choices.choice(["IS NULL", "IS NOT NULL"])
    return choices.choice([
        f"EXISTS (SELECT 1 FROM {rows})", f"NOT EXISTS (SELECT * FROM {rows})", f"EXISTS ((SELECT NULL FROM {rows}))",
        f"(SELECT 1 FROM {rows}) {null_test}",
        f"(SELECT count(*) FROM {rows}) {choices.choice(['> 0', '= 0', '= 1', '<> 0', '< 1', '>= 1'])}",
        f"(SELECT count(*) = 0 FROM {rows})",
        f"to_regclass('{table}') {null_test}" if dialect == "postgres" else f"(SELECT count(*) FROM {rows})"])


def block(choices, dialect, table):
    first, second = (condition(choices, dialect, table) for _ in range(2))
    a, b, c = (f"ALTER TABLE {table} DROP {column}" for column in choices.sample("abc", 3))
    elsif, leave = ("ELSIF", "RETURN") if dialect == "postgres" else ("ELSEIF", "LEAVE main")
    body = choices.choice([
        f"IF {first} THEN {a}; {elsif} {second} THEN {b}; ELSE {c}; END IF;",
        f"CASE WHEN {first} THEN {a}; WHEN {second} THEN {b}; ELSE {c}; END CASE;",
        f"IF {first} THEN {a}; IF {second} THEN {b}; ELSE {c}; END IF; END IF;",
        f"IF {first} THEN {leave}; END IF; {a}; IF {second} THEN {b}; END IF;"])
    if dialect == "postgres":
        return [f"DO $$ BEGIN {body} END $$"]
    if choices.random() < 0.5:
        return [f"CREATE PROCEDURE p_{table}() main: BEGIN SET @here = DATABASE(); {body} END", f"CALL p_{table}()"]
    return ["SET @here = DATABASE()", f"SET @early = {first}", a,
            f"SET @sql = IF(@early, '{b}', IF({second}, '{c}', 'DO 0'))",
            "PREPARE s FROM @sql", "EXECUTE s"]


@pytest.mark.parametrize("dialect", ["postgres", "mysql", "mariadb"])
def test_guarded_drops_match_the_engine(dialect, server_for, tmp_path):
    choices = random.Random(1)
    scripts = {f"t{i}": [f"CREATE TABLE t{i} (id int, a int, b int, c int)", *block(choices, dialect, f"t{i}")]
               for i in range(BLOCKS)}
    engine = (engines.Postgres if dialect == "postgres" else engines.Mysql)(server_for(dialect))
    with contextlib.closing(engine.connection):
        for script in scripts.values():
            assert engine.accepts(script), script
        expected = engine.columns()
    (tmp_path / "1.sql").write_text("".join(f"{sql};\n" for script in scripts.values() for sql in script))
    tables = re.findall(r"^table (\w+)\((.*)\)(.*)", printed(dialect, tmp_path / "1.sql"), re.M)
    assert len(tables) == BLOCKS
    for table, columns, doubts in tables:
        if doubts:
            assert "data_type" in str(scripts[table]), scripts[table]
            assert set(columns.split(", ")) >= set(expected[table]), scripts[table]
        else:
            assert columns.split(", ") == expected[table], scripts[table]
