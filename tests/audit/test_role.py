import json
import os
import subprocess

import pytest

from tests.audit.guardfiles import guardfile, tool
from tests.audit.roles import DATABASE, DENIED, ROLE, Database

ENGINES = ["postgres", "mysql", "mariadb"]

COMMON = """
CREATE TABLE b (id int PRIMARY KEY, z int, FOREIGN KEY (z) REFERENCES a (k) ON DELETE CASCADE);
CREATE TABLE log (n int, m int);
CREATE TABLE t (id int PRIMARY KEY, x int, g int GENERATED ALWAYS AS (x + 1) STORED);
CREATE VIEW by_owner AS SELECT id, x, y FROM a WHERE k > 0;
INSERT INTO a (id, x, y, k) VALUES (100, 1, 1, 1); INSERT INTO b VALUES (1, 1); INSERT INTO t (id, x) VALUES (1, 1);
"""
POSTGRES = "CREATE TABLE a (id serial PRIMARY KEY, x int, y int, k int UNIQUE);" + COMMON + """
CREATE VIEW by_caller WITH (security_invoker) AS SELECT id, x, y FROM a WHERE k > 0;
CREATE VIEW over_caller AS SELECT id FROM by_caller;
CREATE FUNCTION f(i int) RETURNS int LANGUAGE sql AS 'SELECT z FROM b WHERE id = i';
CREATE FUNCTION f(i text) RETURNS int LANGUAGE sql AS 'SELECT 1';
CREATE FUNCTION f_owner() RETURNS bigint LANGUAGE sql SECURITY DEFINER AS 'SELECT count(*) FROM by_caller';
CREATE VIEW calls_f AS SELECT f(id) AS r FROM a;
CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO log (n) VALUES (OLD.id); RETURN NEW; END';
CREATE FUNCTION note_owner() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
    AS 'BEGIN INSERT INTO a (x) VALUES (1); RETURN NEW; END';
CREATE TRIGGER on_update BEFORE UPDATE ON t FOR EACH ROW EXECUTE FUNCTION note();
CREATE TRIGGER on_insert BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION note_owner();
CREATE TRIGGER on_delete AFTER DELETE ON b FOR EACH ROW EXECUTE FUNCTION note();
CREATE SCHEMA hr;
CREATE TYPE hr.mood AS ENUM ('calm');
CREATE DOMAIN amount AS int;
CREATE TABLE hr.staff (id int GENERATED ALWAYS AS IDENTITY, x int) PARTITION BY LIST (x);
CREATE TABLE hr.staff_1 PARTITION OF hr.staff FOR VALUES IN (1);
CREATE VIEW staff_ids WITH (security_invoker) AS SELECT id FROM hr.staff;
CREATE MATERIALIZED VIEW totals AS SELECT x, count(*) FROM a GROUP BY x;
"""
MYSQL = "CREATE TABLE a (id int AUTO_INCREMENT PRIMARY KEY, x int, y int, k int UNIQUE);" + COMMON + """
CREATE SQL SECURITY INVOKER VIEW by_caller AS SELECT id, x, y FROM a WHERE k > 0;
CREATE VIEW over_caller AS SELECT id FROM by_caller;
CREATE FUNCTION f(i int) RETURNS int READS SQL DATA SQL SECURITY INVOKER RETURN (SELECT z FROM b WHERE id = i);
CREATE FUNCTION f_owner() RETURNS int READS SQL DATA RETURN (SELECT count(*) FROM by_caller);
CREATE VIEW calls_f AS SELECT f(id) AS r FROM a;
CREATE TRIGGER on_update BEFORE UPDATE ON t FOR EACH ROW INSERT INTO log (n) VALUES (OLD.id);
CREATE TABLE p (id int, x int);
CREATE TRIGGER on_change AFTER UPDATE ON p FOR EACH ROW INSERT INTO log (n) SELECT max(x) FROM t;
"""
SCHEMAS = {"postgres": POSTGRES, "mysql": MYSQL,
           "mariadb": MYSQL + "CREATE SEQUENCE numbers; CREATE TABLE s (id int DEFAULT nextval(numbers), x int);"}

EVERYWHERE = [
    "SELECT count(*) FROM a",
    "SELECT x FROM a, b",
    "SELECT x FROM a JOIN b USING (id)",
    "SELECT * FROM b",
    "SELECT g FROM t",
    "SELECT x FROM a FOR UPDATE",
    "SELECT 1 FROM a, b FOR UPDATE",
    "SELECT id FROM by_owner",
    "SELECT x FROM by_owner FOR UPDATE",
    "SELECT id, x, y FROM by_caller",
    "SELECT id FROM over_caller",
    "SELECT f(1), f_owner()",
    "SELECT r FROM calls_f",
    "INSERT INTO a (x) VALUES (1)",
    "INSERT INTO log VALUES (1, 2)",
    "INSERT INTO log (n) SELECT x FROM a",
    "INSERT INTO t (id, x) VALUES (2, 2)",
    "INSERT INTO by_owner (x) VALUES (1)",
    "UPDATE a SET x = y WHERE k = 1",
    "UPDATE t SET x = 2 WHERE id = 1",
    "DELETE FROM a WHERE x = 1",
    "DELETE FROM by_owner WHERE x = 1",
]
MYSQL_FAMILY = [
    "SELECT x FROM a LOCK IN SHARE MODE",
    "INSERT INTO a () VALUES ()",
    "INSERT INTO a (x, k) VALUES (1, 1) ON DUPLICATE KEY UPDATE x = VALUES(x)",
    "REPLACE INTO a (x, k) VALUES (1, 7)",
    "UPDATE a JOIN b ON a.x = b.z SET a.y = 1 WHERE b.id = 1",
    "DELETE a FROM a JOIN b ON b.z = 7 WHERE b.id = 1",
    "UPDATE t JOIN by_owner v ON v.x = t.id SET t.x = 1 WHERE t.id = 1",
    "UPDATE p SET x = 1 WHERE id IN (SELECT z FROM b)",
    "SELECT x AS q FROM a GROUP BY q + 1, x",
    "SELECT x AS q FROM a ORDER BY q",
    "SELECT x AS q FROM a ORDER BY q + 1",
    "SELECT x AS q FROM a GROUP BY q HAVING q > 0",
    "SELECT z AS q FROM a, b GROUP BY z HAVING max(q) > 0",
    "SELECT x + 1 AS q FROM a ORDER BY q + 1",
    "SELECT x AS q FROM by_owner ORDER BY q + 1",
    "SELECT x AS q FROM (SELECT x FROM a) d ORDER BY q + 1",
]
STATEMENTS = {
    "postgres": [
        "SELECT x FROM a FOR SHARE",
        "SELECT b FROM b",
        "SELECT 'calm'::hr.mood",
        "SELECT 1::amount",
        "SELECT '::1'::inet",
        "SELECT ctid FROM b",
        "DELETE FROM log WHERE ctid IN (SELECT ctid FROM log LIMIT 1)",
        "SELECT id FROM by_caller",
        "SELECT id FROM staff_ids",
        "SELECT x FROM totals",
        "INSERT INTO hr.staff (x) VALUES (1) RETURNING id",
        "INSERT INTO a DEFAULT VALUES",
        "INSERT INTO a (id) VALUES (5)",
        "INSERT INTO a (x, k) VALUES (1, 1) ON CONFLICT (k) DO UPDATE SET y = excluded.x",
        "INSERT INTO a (x, k) VALUES (1, 1) ON CONFLICT ON CONSTRAINT a_k_key DO NOTHING",
        "MERGE INTO log USING t ON t.id = 1 WHEN MATCHED THEN DO NOTHING",
        "UPDATE a SET id = DEFAULT WHERE k = 1",
        "UPDATE by_caller SET x = 2 WHERE id = 100",
        "WITH gone AS (DELETE FROM t WHERE id = 1 RETURNING x) INSERT INTO log (m) SELECT x FROM gone",
        "MERGE INTO a USING t ON a.x = t.id WHEN MATCHED THEN UPDATE SET y = 1 "
        "WHEN NOT MATCHED THEN INSERT (id) VALUES (1)",
    ],
    "mysql": [*MYSQL_FAMILY, "INSERT INTO a (x, k) VALUES (1, 1) AS new ON DUPLICATE KEY UPDATE y = new.x"],
    "mariadb": [*MYSQL_FAMILY, "SELECT id FROM by_caller", "INSERT INTO a (x) VALUES (1) RETURNING id",
                "DELETE FROM a WHERE x = 9 RETURNING y", "INSERT INTO s (x) VALUES (1)",
                "INSERT INTO a (x) VALUES (y), (y)",
                "INSERT INTO a (x) VALUES (1) ON DUPLICATE KEY UPDATE x = 1 RETURNING id",
                "INSERT INTO a (x) VALUES (y)", "INSERT INTO a (x) VALUES (y) ON DUPLICATE KEY UPDATE x = k",
                "INSERT INTO by_owner (id) VALUES (100) ON DUPLICATE KEY UPDATE y = 2"],
}


@pytest.fixture(params=ENGINES)
def database(request, server_for, folder):
    return Database(server_for(request.param), folder, SCHEMAS[request.param])


def test_each_kind_of_statement_gets_just_what_it_needs(database):
    faults = {sql: database.faults(sql) for sql in EVERYWHERE + STATEMENTS[database.server.dialect]}
    assert [f"{sql}: {found}" for sql, found in faults.items() if found] == []


def test_mariadb_checks_the_tables_that_it_opens_beside_an_update(server_for, folder):
    database = Database(server_for("mariadb"), folder, MYSQL + """
        CREATE TABLE c (id int PRIMARY KEY, z int, FOREIGN KEY (z) REFERENCES a (k) ON UPDATE CASCADE);
        CREATE TABLE d (z int, FOREIGN KEY (z) REFERENCES c (id));""")
    assert database.faults("UPDATE a JOIN p ON p.id = a.x SET a.y = 1 WHERE a.id = 1") == []
    for statement in ("UPDATE a JOIN p ON p.id = a.x SET a.y = 1 WHERE a.id IN (SELECT id FROM p)",
                      "UPDATE p JOIN by_owner v ON v.x = p.id SET p.x = 1 WHERE p.id = 1",
                      "UPDATE p, (SELECT max(z) AS z FROM b) d SET p.x = d.z WHERE p.id = 1",
                      "UPDATE p SET x = 1 WHERE id IN (SELECT id FROM p)",
                      "UPDATE t JOIN b ON b.z = t.id SET t.x = f_owner() WHERE t.id IN (SELECT id FROM p)"):
        assert database.faults(statement, check_least=False) == [], statement


@pytest.mark.parametrize("clauses, whole", [
    ("GROUP BY q", False), ("GROUP BY q WITH ROLLUP HAVING q > 0", False), ("ORDER BY q", False),
    ("ORDER BY (SELECT q)", False), ("ORDER BY q IS NULL", True), ("GROUP BY q HAVING max(q) > 0", True)])
def test_mysql_gets_a_whole_table_only_for_an_alias_in_an_expression(folder, clauses, whole):
    run = role(folder, f"SELECT x AS q FROM a {clauses}", "--schema", folder.write("s.sql", MYSQL), dialect="mysql")
    assert ("GRANT SELECT ON" in run.stdout) == whole


def test_a_spare_column_is_never_a_denied_one(database):
    policy = database.folder.write("policy.kdl", 'policy { table a write; deny-column "a.id" "a.x" }')
    with database.role(database.script_for("SELECT 1 FROM a FOR UPDATE", options=["--policy", policy])):
        assert database.outcome("SELECT 1 FROM a FOR UPDATE") is None
        for statement in ("SELECT id FROM a", "SELECT x FROM a", "UPDATE a SET id = 1", "UPDATE a SET x = 1"):
            assert database.outcome(statement) in DENIED


@pytest.mark.parametrize("dialect", ENGINES)
def test_odd_names_stay_names_in_the_engines_own_client(server_for, folder, dialect):
    name = "é\"`'\\ $role$ %s;--"
    quote = '"' if dialect == "postgres" else "`"
    quoted = quote + name.replace(quote, quote * 2) + quote
    database = Database(server_for(dialect), folder, f"CREATE TABLE {quoted} ({quoted} int, other int)")
    script = database.script_for(f"SELECT {quoted} FROM {quoted}", name=name)
    database.run_in_client(script)
    database.run_in_client(script)
    # The script made a role that cannot log in, so reach it through a member.
    membership = f"GRANT {quoted} TO {ROLE};" + {"postgres": "", "mysql": f"SET DEFAULT ROLE ALL TO {ROLE};",
                                                 "mariadb": f"SET DEFAULT ROLE {quoted} FOR {ROLE};"}[dialect]
    with database.role(membership):
        assert database.outcome(f"SELECT {quoted} FROM {quoted}") is None
        assert database.outcome(f"SELECT other FROM {quoted}") in DENIED
    database.execute((f"DROP OWNED BY {quoted};" if database.postgres else "") + f"DROP ROLE {quoted}")


@pytest.mark.parametrize("dialect", ["mysql", "mariadb"])
def test_an_account_at_a_host(server_for, folder, dialect):
    database = Database(server_for(dialect), folder, "CREATE TABLE a (x int)")
    database.execute("CREATE USER at_host@localhost")
    database.execute(database.script_for("SELECT x FROM a", options=["--host", "localhost"], name="at_host"))
    assert database.outcome("SELECT x FROM a", user="at_host") is None


def test_guardrun_serves_under_the_role_of_its_manifest(database, guardrun):
    folder = database.folder
    tools = [tool("SELECT x FROM by_owner"), tool("INSERT INTO a (x) VALUES (2)", name="add thing")]
    folder.compile(guardfile(*tools, dialect=database.server.dialect), "--schema", database.schema)
    with database.role(folder.run("role", "app.manifest", "--name", ROLE).stdout):
        env = {**os.environ, "DSN": database.server.dsn(DATABASE, ROLE)}
        answers = [json.loads(subprocess.run([guardrun, "call", "app.manifest", name], cwd=folder.path, env=env,
                                             capture_output=True).stdout) for name in ("list_things", "add_thing")]
    assert (answers[0].get("rows"), answers[1].get("rows_affected")) == ([{"x": 1}], 1), answers


def role(folder, statement, *options, name="app", status=0, **file):
    folder.write("app.kdl", guardfile(tool(statement, name="run it"), **file))
    return folder.run("role", "app.kdl", "--name", name, *options, status=status)


def test_without_a_schema_it_warns_or_refuses(folder):
    run = role(folder, "SELECT a.x, b.* FROM a, b")
    assert 'GRANT SELECT ("x") ON TABLE "public"."a" TO "app";\nGRANT SELECT ON TABLE "public"."b"' in run.stdout
    assert "without a schema" in run.stderr
    for statement in ("SELECT x FROM a, b", "SELECT count(*) FROM a"):
        run = role(folder, statement, status=2)
        assert run.stdout == "" and "--schema" in run.stderr


def test_it_warns_of_what_it_cannot_see_into(folder):
    run = role(folder, "SELECT f(1)", top='policy { allow-function "f" }')
    assert "the function f is not fully analysed" in run.stderr and "p.proname = 'f'" in run.stdout


def test_no_quirk_of_an_engine_opens_what_the_policy_denies(folder):
    folder.write("s.sql", MYSQL)
    run = role(folder, "SELECT x AS q FROM a ORDER BY q + 1", "--schema", "s.sql", dialect="mysql",
               top='policy { deny-column "a.y" }')
    assert "name the column instead" in run.stderr and "SELECT ON" not in run.stdout
    run = role(folder, "UPDATE p, by_owner v SET p.x = 1 WHERE p.id = v.x", "--schema", "s.sql", dialect="mariadb",
               top='policy { table p write; table log none; allow-trigger "on_change" }')
    assert "may need SELECT on log" in run.stderr and "`log`" not in run.stdout
    run = role(folder, "UPDATE p, by_owner v SET p.x = 1 WHERE p.id = v.x", "--schema", "s.sql", dialect="mariadb",
               top='policy { table p write; deny-column "log.*"; allow-trigger "on_change" }')
    assert "may need SELECT on log" in run.stderr and "`log`" not in run.stdout
    run = role(folder, "INSERT INTO a () VALUES ()", "--schema", "s.sql", dialect="mysql",
               top='policy { table a write; deny-column "a.y" }')
    assert "give one as DEFAULT instead" in run.stderr and "INSERT ON" not in run.stdout
    run = role(folder, "SELECT x AS q FROM a ORDER BY q + 1", "--schema", "s.sql", dialect="mysql",
               top='policy { deny-column "a.not_in_the_schema_yet" }')
    assert "name the column instead" in run.stderr and "SELECT ON" not in run.stdout


@pytest.mark.parametrize("dialect, statement", [
    ("postgres", "SELECT count(*) FROM people"), ("postgres", "SELECT count(*) FROM v"),
    ("mysql", "SELECT count(*) FROM v"), ("mariadb", "UPDATE p SET id = 1 WHERE id IN (SELECT id FROM p)")])
def test_a_spare_column_is_never_made_from_a_denied_one(folder, dialect, statement):
    trigger = "CREATE TRIGGER c AFTER UPDATE ON p FOR EACH ROW INSERT INTO log (n) SELECT max(age) FROM v;"
    folder.write("s.sql", """
        CREATE TABLE people (tail text GENERATED ALWAYS AS (right(ssn, 4)) STORED, ssn text, age int);
        CREATE VIEW v AS SELECT ssn AS renamed, age FROM people;
        CREATE TABLE p (id int); CREATE TABLE log (n int);""" + (trigger if dialect == "mariadb" else ""))
    run = role(folder, statement, "--schema", "s.sql", dialect=dialect,
               top='policy { table p write; table log write; deny-column "people.ssn" }')
    assert [name in run.stdout for name in ("age", "tail", "renamed")] == [True, False, False]


def test_a_migration_that_cannot_be_read_gives_only_a_warning(folder):
    folder.write("s.sql", "CREATE TABLE a (x int); CREATE TABLE b (y int); ALTER TABLE b NEWER SYNTAX;")
    run = role(folder, "SELECT (SELECT x FROM b) FROM a", "--schema", "s.sql")
    assert "x, which may or may not be in public.b" in run.stderr
    assert 'SELECT ("x") ON TABLE "public"."a"' in run.stdout and 'SELECT ("y") ON TABLE "public"."b"' in run.stdout


def test_sqlite_has_no_roles(folder):
    assert "SQLite has no roles" in role(folder, "SELECT 1", dialect="sqlite", status=2).stderr


@pytest.mark.parametrize("name", ["", "public", "PUBLIC", "pg_monitor", "a\nb", "x" * 64])
def test_a_name_that_would_mean_something_else_is_refused(folder, name):
    assert role(folder, "SELECT 1", name=name, status=2).stdout == ""
