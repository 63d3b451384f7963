"""Shapes whose replay must stay linear. If it does not, they take minutes, or meet the limit on work."""

import pytest

from tests.catalog.verdicts import allowed, decide

TIMES = 20_000
FIRST = "CREATE TABLE first (a int, secret int); CREATE TABLE t0 (a int, secret int);\n"
TABLE = "CREATE TABLE t# (a int, secret int);"
FUNCTION = "RETURNS int LANGUAGE sql AS 'SELECT 1';"


def block(body):
    return f"DO $$ BEGIN {body}; END $$;"


# The dialect; what is repeated, with `#` for its number and `~` for the one before; a relation with a secret.
SHAPES = {
    "tenants": ("postgres", f"""
        CREATE SCHEMA s#; SET search_path = s#, public; CREATE TABLE t (a int PRIMARY KEY, secret int);
        CREATE TABLE u (a int REFERENCES t); CREATE FUNCTION f() {FUNCTION} CREATE VIEW v AS SELECT *, f() FROM t;
        """, "s7.v"),
    "databases": ("mysql", """
        USE d#; DROP TABLE IF EXISTS t; CREATE TABLE t (a int, secret int); DROP FUNCTION IF EXISTS f;
        CREATE FUNCTION f() RETURNS int RETURN 1; CREATE VIEW v AS SELECT t.*, f() FROM t;""", "d7.v"),
    "renamed schemas": ("postgres", "CREATE TABLE s#.t (a int, secret int); ALTER SCHEMA s# RENAME TO z#;", "z7.t"),
    "one name used again": ("postgres", "CREATE TABLE x (a int PRIMARY KEY); DROP TABLE x;", "first"),
    "unreadable statements": ("sqlite", TABLE + "ALTER TABLE t# FROBNICATE; FROBNICATE t#;", "t7"),
    "savepoints": ("sqlite", TABLE + "SAVEPOINT s; ROLLBACK TO s;", "t7"),
    "dynamic SQL": ("postgres", TABLE + block("EXECUTE format('ALTER TABLE %I ADD b int', x)"), "t7"),
    "unknown SQL": ("mysql", TABLE + "PREPARE s FROM @unknown; EXECUTE s;", "t7"),
    "guarded constraints": ("postgres", TABLE + block(
        "IF NOT EXISTS (SELECT FROM pg_constraint WHERE conname = 'k#') THEN "
        "ALTER TABLE t# ADD CONSTRAINT k# UNIQUE (a); END IF"), "t7"),
    "cascades": ("postgres", f"""{TABLE} CREATE TYPE e# AS ENUM (); ALTER TABLE t# ADD b e#; DROP TYPE e# CASCADE;
        CREATE FUNCTION f#() {FUNCTION} CREATE VIEW v# AS SELECT f#(); DROP FUNCTION f# CASCADE;""", "t7"),
    "overloads": ("postgres", f"{TABLE} CREATE FUNCTION f(t#) {FUNCTION}", "t7"),
    "inheritance": ("postgres", "CREATE TABLE t# () INHERITS (t~);", "first"),
    "half a trigger": ("mysql", "CREATE TRIGGER g# ON t# ", "first"),
}


def repeated(fragment, times=TIMES):
    return "".join(fragment.replace("#", str(n)).replace("~", str(n - 1)) + "\n" for n in range(1, times + 1))


def assert_secret_is_known(dialect, folder, files, relation):
    statements = [f"SELECT a FROM {relation}", f"SELECT * FROM {relation}"]
    assert allowed(dialect, folder, files, statements) == statements[:1]


@pytest.mark.parametrize("dialect, fragment, relation", SHAPES.values(), ids=SHAPES)
def test_repeated_statements(dialect, fragment, relation, tmp_path):
    assert_secret_is_known(dialect, tmp_path, [FIRST + repeated(fragment)], relation)


@pytest.mark.parametrize("dialect", ["postgres", "sqlite", "mysql"])
def test_views_over_a_table_that_grows(dialect, tmp_path):
    steps = repeated("CREATE VIEW v# AS SELECT * FROM first; ALTER TABLE first ADD c# int;", 1000)
    assert_secret_is_known(dialect, tmp_path, [FIRST + steps], "v500")


def test_a_block_full_of_dynamic_sql(tmp_path):
    steps = repeated("q := 'ALTER TABLE first ADD c# int'; EXECUTE q;", 4000)
    assert_secret_is_known("postgres", tmp_path, [FIRST + block(steps + "NULL")], "first")


def test_an_event_trigger_among_many_tables(tmp_path):
    trigger = """
        CREATE FUNCTION f() RETURNS event_trigger LANGUAGE plpgsql
        AS $$ BEGIN EXECUTE format('ALTER TABLE %s ADD b int', name); END $$;
        CREATE EVENT TRIGGER e ON ddl_command_end EXECUTE FUNCTION f();"""
    assert_secret_is_known("postgres", tmp_path, [trigger + repeated(TABLE + "ALTER TABLE t# RENAME TO u#;")], "u7")


def test_work_that_outgrows_the_scripts_is_refused(tmp_path):
    every_table_each_time = TABLE + block("EXECUTE format('ALTER TABLE %I RENAME a TO b', x)")
    result = decide("postgres", tmp_path, [repeated(every_table_each_time)], ["SELECT 1"])
    assert (result.returncode, result.stdout) == (2, "")
    assert "the limit on the work of a replay" in result.stderr
