"""Where a migration's effect depends on how it is run, `*` is refused just if the engine may show a secret under it.

Each case is the files, and the relations to read. They run once on one connection, and once on a new one each.
"""

import contextlib
import json
import subprocess

import pytest

from tests.catalog.engines import REFUSALS
from tests.catalog.verdicts import allowed

DATABASE = "hidden_effects"
FOR_DATABASE = f"CREATE SCHEMA app; ALTER DATABASE {DATABASE} SET search_path = app, public;"
FOR_ROLE = f"CREATE SCHEMA app; ALTER ROLE CURRENT_USER IN DATABASE {DATABASE} SET search_path = app, public;"
TWINS = "CREATE TABLE app.t (a int); CREATE TABLE public.t (a int); CREATE TABLE app.u (a int);"
SECRET = "CREATE TABLE t (a int, secret int);"
NEEDED = SECRET + "CREATE POLICY p ON t USING (secret > 0);"


def attempt(statement, errors):
    return f"DO $$ BEGIN {statement}; EXCEPTION WHEN {errors} THEN NULL; END $$;"


def on_ddl(statement, event="ddl_command_end"):
    return f"""
        CREATE FUNCTION react() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN
          IF current_setting('my.done', true) IS DISTINCT FROM 'yes' THEN
            SET my.done = 'yes';
            {statement};
          END IF;
        END $$;
        CREATE EVENT TRIGGER react ON {event} EXECUTE FUNCTION react();"""


ADDS_SECRET = "CREATE TABLE t (a int);" + on_ddl("ALTER TABLE t ADD secret int")
CASES = {
    **{f"{title}, after a path for the {whom}": ([setting + first, *later], relations)
       for whom, setting in {"database": FOR_DATABASE, "role": FOR_ROLE}.items()
       for title, (first, later, relations) in {
           "a new table is in either schema": (
               "", [SECRET + "CREATE TABLE u (a int); CREATE VIEW v AS SELECT * FROM u;", "ALTER TABLE t DROP secret"],
               ["t", "app.t", "public.t", "v", "app.v", "public.v"]),
           "a later file may qualify it": (
               "", ["CREATE TABLE t (a int); CREATE TABLE u (a int);",
                    "ALTER TABLE IF EXISTS app.t ADD secret int; ALTER TABLE IF EXISTS public.u ADD secret int;"],
               ["t", "u"]),
           "either twin may be altered": (TWINS, ["ALTER TABLE t ADD secret int"], ["app.t", "public.t", "app.u"]),
           "either twin may keep a column": (
               TWINS + "ALTER TABLE app.t ADD secret int; ALTER TABLE public.t ADD secret int;",
               ["ALTER TABLE t DROP secret"], ["app.t", "public.t"]),
           "a view may read either twin": (
               TWINS + "ALTER TABLE app.t ADD secret int;", ["CREATE VIEW public.v AS SELECT * FROM t"], ["public.v"]),
           "a view may be replaced or joined": (
               SECRET + "CREATE VIEW public.v AS SELECT a FROM t; CREATE VIEW app.w AS SELECT a FROM t;",
               ["CREATE OR REPLACE VIEW v AS SELECT * FROM t; CREATE OR REPLACE VIEW w AS SELECT * FROM t"],
               ["public.v", "app.w"]),
           "a file may say which twin": (
               TWINS, ["SET search_path = app, public; ALTER TABLE t ADD secret int"], ["app.t", "public.t"]),
           "the same file keeps its path": (TWINS + "ALTER TABLE t ADD secret int", [], ["app.t", "public.t"]),
       }.items()},
    "a connection that follows the database's path leaves no doubt": (
        [FOR_DATABASE + TWINS + "SET search_path = app, public", "ALTER TABLE t ADD secret int"], ["t", "public.t"]),
    "a path that starts with public leaves no doubt": (
        [f"CREATE SCHEMA app; {TWINS} ALTER DATABASE {DATABASE} SET search_path = public, app",
         "ALTER TABLE t ADD secret int"], ["t", "app.t"]),

    "a drop that could only miss its column counts": (
        [SECRET + attempt("ALTER TABLE t DROP secret", "undefined_column OR SQLSTATE '42P01'")], ["t"]),
    "a column stays for what depends on it": ([NEEDED + attempt("ALTER TABLE t DROP secret", "others")], ["t"]),
    "a column stays for an error that is named": (
        [NEEDED + attempt("EXECUTE 'ALTER TABLE t DROP secret'", "dependent_objects_still_exist")], ["t"]),
    "a column stays with another that is missing": (
        [SECRET + attempt("ALTER TABLE t DROP secret, DROP missing", "undefined_column")], ["t"]),
    "a column stays if a routine fails later": (
        [SECRET + "CREATE PROCEDURE p() LANGUAGE plpgsql AS 'BEGIN ALTER TABLE t DROP secret; DROP TABLE gone; END';"
         + attempt("CALL p()", "undefined_table")], ["t"]),
    "a table stays for its view": (
        [SECRET + "CREATE VIEW v AS SELECT a FROM t;" + attempt("DROP TABLE t", "others")
         + "CREATE TABLE IF NOT EXISTS t (a int)"], ["t"]),
    "a table stays with another that is missing": (
        [SECRET + attempt("DROP TABLE t, missing", "undefined_table") + "CREATE TABLE IF NOT EXISTS t (a int)"], ["t"]),
    "a view that is made again is the new one": (
        [SECRET + "CREATE VIEW v AS SELECT * FROM t;" + attempt("DROP VIEW v", "others")
         + "CREATE VIEW v AS SELECT a FROM t"], ["v"]),

    **{f"an event trigger comes before {title}": ([f"{ADDS_SECRET} CREATE TABLE other (a int); {sql}"], ["u", "other"])
       for title, sql in {
           "a rename": "ALTER TABLE t RENAME TO u",
           "a view": "CREATE VIEW u AS SELECT * FROM t",
           "a copy": "CREATE TABLE u (LIKE t)",
           "a condition": """CREATE TABLE u (a int); DO $$ BEGIN
               IF EXISTS (SELECT FROM information_schema.columns WHERE table_name = 't' AND column_name = 'secret')
               THEN ALTER TABLE u ADD secret int; END IF; END $$""",
       }.items()},
    "an event trigger runs at the start of a statement": (
        ["CREATE TABLE t (a int);" + on_ddl("ALTER TABLE t ADD secret int", "ddl_command_start")
         + "ALTER TABLE t RENAME TO u"], ["u"]),
    "an event trigger runs on the statement's path": (
        [f"CREATE SCHEMA app; {TWINS}" + on_ddl("ALTER TABLE t ADD secret int")
         + "SET search_path = app; CREATE TABLE x (); RESET search_path; CREATE TABLE y ()"], ["app.t"]),
}


def columns_of(cursor, statement):
    try:
        cursor.execute(statement)
    except REFUSALS:
        return []
    return [column[0] for column in cursor.description]


def showing_secrets(server, scripts, statements):
    server.create_database(DATABASE)
    for files in scripts:
        with contextlib.closing(server.connect(DATABASE)) as connection:
            for text in files:
                connection.cursor().execute(text)
    with contextlib.closing(server.connect(DATABASE)) as connection:
        return {sql for sql in statements if "secret" in columns_of(connection.cursor(), sql)}


@pytest.mark.parametrize("files, relations", CASES.values(), ids=CASES)
def test_a_star_is_refused_if_it_may_show_a_secret(files, relations, server_for, tmp_path):
    statements = [f"SELECT * FROM {relation}" for relation in relations]
    server = server_for("postgres")
    showing = showing_secrets(server, [files], statements)
    showing |= showing_secrets(server, [[text] for text in files], statements)
    assert allowed("postgres", tmp_path, files, statements) == [sql for sql in statements if sql not in showing]


@pytest.mark.parametrize("setting", [FOR_DATABASE, FOR_ROLE])
@pytest.mark.parametrize("entries", ['table "app.t" none', 'table "public.t" none', 'deny-column "app.*.a"',
                                     'table "app.t" read; deny-column "public.t.a"'])
def test_a_denial_holds_in_either_schema(setting, entries, tmp_path):
    files = [setting, "CREATE TABLE t (a int); CREATE TABLE u (b int);"]
    statements = ["SELECT a FROM t", "SELECT a FROM app.t", "SELECT a FROM public.t", "SELECT b FROM u"]
    policy = f"policy {{ default-access read; {entries} }}"
    assert allowed("postgres", tmp_path, files, statements, policy) == ["SELECT b FROM u"]


@pytest.mark.parametrize("dialect", ["mysql", "mariadb"])
def test_a_drop_keeps_to_the_database_in_use(dialect, server_for, tmp_path):
    server = server_for(dialect)
    script = []
    for database, columns in {DATABASE: "a int, secret int", f"{DATABASE}_too": "a int"}.items():
        server.create_database(database)
        script += [f"USE {database}", "DROP TABLE IF EXISTS t", f"CREATE TABLE t ({columns})"]
    statements = ["SELECT * FROM t", f"SELECT * FROM {DATABASE}_too.t"]
    showing = showing_secrets(server, [script], statements)
    assert showing == {statements[0]}
    assert allowed(dialect, tmp_path, [";\n".join(script)], statements) == statements[1:]


def test_a_policy_entry_for_either_schema_is_matched(guardc, tmp_path):
    (tmp_path / "1.sql").write_text(FOR_DATABASE)
    (tmp_path / "2.sql").write_text(SECRET)
    (tmp_path / "a.mcp.kdl").write_text("""
        schema "1.sql" "2.sql"
        policy { deny-column "app.t.secret" "public.t.secret" "other.t.secret" }
        wrap w { database postgres { value env DSN }; can get it { sql { statement "SELECT a FROM t" } } }""")
    output = subprocess.run([guardc, "check", "--format", "json"], cwd=tmp_path, capture_output=True).stdout
    assert [finding["message"] for finding in json.loads(output)["diagnostics"]] == [
        "no table of the schema matches `other.t`"]
