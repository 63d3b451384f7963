import json

import pytest

from tests.audit.guardfiles import guardfile, tool, with_http

TENANT = 'param "tenant" type="string" { value env "TENANT" }'
BY_TENANT = "SELECT id FROM orders WHERE tenant_id = $1"
USERS = "CREATE TABLE users (id int PRIMARY KEY, email text, active boolean);"


def changes(folder, old, new, *options, status):
    run = folder.run("diff", folder.write("old.kdl", old), folder.write("new.kdl", new), "--format", "json", *options,
                     status=status)
    answer = json.loads(run.stdout)
    assert answer["widened"] == (status == 1)
    return [f"{change['verdict']} {change['message']}" for change in answer["changes"]]


def sql(statement, params="", **options):
    return guardfile(tool(statement, params, name="run it"), **options)


def param(properties):
    return sql("SELECT id FROM t WHERE x = ANY($1)" if "array" in properties else "SELECT id FROM t WHERE x = $1",
               f'param "p" {properties}')


def top(nodes):
    return sql(BY_TENANT, TENANT, top=nodes)


def policy(entries):
    return top(f"policy {{ {entries} }}")


WIDENINGS = [
    (sql("SELECT a FROM t"), sql("SELECT a, b FROM t"), "column t.b: gains read"),
    (sql("SELECT a FROM t"), sql("SELECT a FROM t WHERE b > 0"), "column t.b: gains read"),
    (sql("SELECT a FROM t ORDER BY b"), sql("SELECT a, b FROM t ORDER BY b"), "column b: now in the result"),
    (sql("SELECT a FROM t"), sql("SELECT * FROM t"), "column t.*: gains read"),
    (sql("SELECT t.a FROM t"), sql("SELECT t.a FROM t, hr.t u"), "table hr.t: gains read"),
    (sql("SELECT a FROM t"), sql("SELECT a FROM t FOR UPDATE"), "table t: gains lock"),
    (sql("UPDATE t SET a = 1 WHERE b = 1"), sql("UPDATE t SET a = 1, b = 2 WHERE b = 1"), "column t.b: gains update"),
    (sql("DELETE FROM t WHERE a = 1"), sql("DELETE FROM t WHERE a = 1 RETURNING a"), "tool: now returns rows"),
    (sql("SELECT a FROM t"), sql("SELECT f(a) FROM t", top='policy { allow-function "f" }'),
     "function f: now runs, on trust"),
    (sql("SELECT 1", 'max-rows "5"'), sql("SELECT 1"), "limit max-rows: 5 -> 200"),
    (sql("DELETE FROM t WHERE a = 1"), sql("DELETE FROM t WHERE a = 1", "max-writes 9"), "limit max-writes: 1 -> 9"),
    (guardfile(tool("SELECT 1")), guardfile(tool("SELECT 1"), tool("SELECT 2", name="list more")), "tool: added"),
    (sql("SELECT 1"), with_http(sql("SELECT 1")), "tool: added, and not SQL"),
    (param('type="integer" maximum=5'), param('type="integer" maximum=6'), "param p: maximum 5 -> 6"),
    (param('type="integer" maximum=9007199254740992'), param('type="integer" maximum=9007199254740993'),
     "param p: maximum 9007199254740992 -> 9007199254740993"),
    (param('type="number" minimum=0'), param('type="number" minimum=-0.5'), "param p: minimum 0 -> -0.5"),
    (param('type="integer" minimum=1'), param('type="integer"'), "param p: minimum 1 -> none"),
    (param('type="integer"'), param('type="number"'), "param p: type integer -> number"),
    (param('type="string"'), param('type="array" items="string"'), "param p: type string -> list of string"),
    (param('type="string" required=#true'), param('type="string"'), "param p: no longer required"),
    (param('type="string" default="a"'), param('type="string"'), 'param p: default "a" -> none'),
    (param('type="string" max-length=5'), param('type="string"'), "param p: max-length 5 -> none"),
    (param('type="string" format="uuid"'), param('type="string"'), "param p: format uuid -> none"),
    (param('type="string" { one-of "a" }'), param('type="string" { one-of "b" "a" }'), 'param p: one-of now takes "b"'),
    (param('type="string" { one-of "a" }'), param('type="string"'), "param p: no longer held to one-of"),
    (param('type="array" items="string" max-items=2'), param('type="array" items="string" max-items=3'),
     "param p: max-items 2 -> 3"),
    (param('type="array" items="string" min-items=1'), param('type="array" items="string"'),
     "param p: min-items 1 -> none"),
    ('reject-empty-argument "run_it" field="p"' + param('type="string"'), param('type="string"'),
     "param p: may now be empty"),
    (top(""), sql(BY_TENANT, 'param "tenant" type="string"'), "pin tenant: removed, so the caller sets the value"),
    (top(""), sql(BY_TENANT, 'param "org" type="string"'), "pin org: removed, so the caller sets the value"),
    (top(""), sql("SELECT id FROM orders"), "pin tenant: removed from the statement"),
    (policy('scope "orders.tenant_id" param="tenant"'), top(""), "scope orders.tenant_id: no longer proven"),
    (policy("max-bytes 4096"), top(""), "limit max-bytes: 4096 -> 1048576"),
    (top(""), policy('statement-timeout "1m"'), "limit statement-timeout: 30s -> 60s"),
    (policy('idempotency-window "1m"'), policy('idempotency-window "1s"'), "limit idempotency-window: 60s -> 1s"),
    (policy("max-concurrent 2"), top(""), "limit max-concurrent: 2 -> none"),
    (policy("pool max=2"), policy("pool max=3"), "limit pool max: 2 -> 3"),
    (policy("redact email card"), policy("redact card"), "redaction email: removed"),
    (policy('deny-column "*.ssn"'), top(""), "denied-key ssn: no longer removed from JSON values"),
    (top('rate-limit "10/1m"'), top('rate-limit "10/1s"'), "limit rate-limit: 10/60s -> 10/1s"),
    (top('rate-limit "10/1m"'), top(""), "limit rate-limit: 10/60s -> none"),
    (top('confirm "run_it" message="Sure?"'), top(""), "guard confirm: removed"),
]


@pytest.mark.parametrize("old, new, message", WIDENINGS, ids=[message for _, _, message in WIDENINGS])
def test_a_widening_fails_and_undoing_it_passes(folder, old, new, message):
    assert f"widened {message}" in changes(folder, old, new, status=1)
    undoing_reads_more = "removed from the statement" in message  # the filter's column
    assert changes(folder, new, old, status=int(undoing_reads_more))


@pytest.mark.parametrize("old, new", [
    (sql("SELECT a, b FROM t WHERE a>1"), sql("select A,\n\tb -- why\nfrom T /* all */ where a > 1;")),
    (sql("SELECT ID FROM T WHERE x=?", 'param "p" type="string"', dialect="sqlite"),
     sql("select id from t where X = ?1", 'param "p" type="string"', dialect="sqlite")),
    (sql("SELECT ID FROM t", dialect="mysql"), sql("select id # why\nfrom t", dialect="mysql")),
    (sql("SELECT $1::text, $2::int", TENANT + '\nparam "n" type="integer"'),
     sql("SELECT $2::text, $1::int", 'param "n" type="integer"\n' + TENANT)),
    (sql("SELECT 1"), sql("SELECT 1", 'max-rows "200"')),
    (param('type="string" { one-of "a" "b" }'), param('type="string" describe="New words" { one-of "b" "a" }')),
])
def test_no_change(folder, old, new):
    assert changes(folder, old, new, status=0) == []


@pytest.mark.parametrize("new", ["SELECT a FROM t WHERE a = 'X'", "SELECT a FROM t WHERE a = 'x' OR true",
                                 "SELECT a FROM t WHERE a = 'x '", "SELECT a FROM t"])
def test_a_changed_filter_is_shown_for_review(folder, new):
    old = "SELECT a FROM t WHERE a = 'x'"
    [change] = changes(folder, sql(old), sql(new), status=0)
    assert change.startswith("review statement")
    strict = folder.run("diff", "old.kdl", "new.kdl", "--deny-review", status=1)
    assert f"- {old}\n            + {new}\n" in strict.stdout


def test_a_sorted_column_that_takes_the_place_of_another_in_the_result(folder):
    assert "widened column b: now in the result" in changes(
        folder, sql("SELECT a FROM t ORDER BY b"), sql("SELECT b FROM t ORDER BY a"), status=1)
    [renamed] = changes(folder, sql("SELECT a AS x FROM t"), sql("SELECT a FROM t"), status=0)
    assert renamed.startswith("review statement")


def test_changes_among_many_tools_come_in_order(folder):
    old, new = (guardfile(*(tool(f"SELECT {'b' if changed and n % 7 == 0 else 'a'} FROM t", name=f"list t{n:03}")
                            for n in range(500))) for changed in (False, True))
    run = folder.run("diff", folder.write("old", old), folder.write("new", new), "--format", "json", status=1)
    assert [change["tool"] for change in json.loads(run.stdout)["changes"] if change["verdict"] == "widened"] == [
        f"list_t{n:03}" for n in range(0, 500, 7)]


def test_a_pin_that_moves_or_takes_another_value(folder):
    statement, other = "SELECT id FROM t WHERE tenant_id = $1 AND a = $2", 'param "a" type="string"'
    assert "widened pin a: removed, so the caller sets the value" in changes(
        folder, sql(statement, f"{TENANT}\n{other}"), sql(statement, f"{other}\n{TENANT}"), status=1)
    assert changes(folder, param('type="string" { value literal "hunter1" }'),
                   param('type="string" { value literal "hunter2" }'), status=1) == [
        "widened pin p: takes another value, from literal"]


def test_a_first_pool_size_may_be_above_the_default(folder):
    assert changes(folder, top(""), policy("pool max=500"), status=0) == ["review limit pool max: default -> 500"]


def test_a_guard_that_moves_to_another_tool_is_shown(folder):
    def confirming(name):
        return guardfile(tool("SELECT 1", name="run a"), tool("SELECT 2", name="run b"), top=f"confirm {name}")

    [change] = changes(folder, confirming("run_a"), confirming("run_b"), status=0)
    assert change.startswith("review guard")
    assert changes(folder, confirming("run_a"), confirming(' "run_a"'), status=0) == []


def view(query):
    return f"{USERS} CREATE VIEW v AS {query}"


@pytest.mark.parametrize("statement, old, new, expected", [
    ("SELECT * FROM users", USERS, USERS + "ALTER TABLE users ADD token text",
     "widened column users.token: gains read through *"),
    ("SELECT id FROM users", USERS, USERS + "ALTER TABLE users ADD token text", None),
    ("SELECT x FROM v", view("SELECT id AS x FROM users"), view("SELECT email AS x FROM users"),
     "widened column users.email: gains read through view v"),
    ("SELECT email FROM v", view("SELECT id, left(email, 1) AS email FROM users"), view("SELECT id, email FROM users"),
     "widened column v.email: was computed"),
    ("SELECT email FROM v", view("SELECT email FROM users"), view("SELECT left(email, 1) AS email FROM users"),
     "review view v: redefined"),
    ("SELECT id FROM v", view("SELECT id, left(email, 1) AS email FROM users"), view("SELECT id, email FROM users"),
     "review view v: redefined"),
    ("SELECT id FROM v", view("SELECT id FROM users WHERE active"), view("SELECT id FROM users"),
     "widened view v: redefined, and may show more rows"),
    ("SELECT id FROM v", view("SELECT id FROM users WHERE id > 9"), view("SELECT id FROM users WHERE id > 0"),
     "widened view v: redefined, and may show more rows"),
    ("SELECT id FROM v", view("SELECT id FROM users WHERE id > 9"),
     view("SELECT id FROM users WHERE id > 9 AND true OR true"), "widened view v: redefined, and may show more rows"),
    ("SELECT id FROM v", view("SELECT id FROM users WHERE id > 9"),
     view("SELECT id, email FROM users WHERE id > 9 AND id < 20"), "review view v: redefined"),
    ("SELECT id FROM v", view("SELECT id FROM users"), view("select id\n  from users"), None),
    ("SELECT f()", USERS + "CREATE FUNCTION f() RETURNS int LANGUAGE sql AS 'SELECT id FROM users WHERE id = 1'",
     USERS + "CREATE FUNCTION f() RETURNS int LANGUAGE sql AS 'SELECT id FROM users'", "review function f: redefined"),
    ("DELETE FROM users WHERE id = 1", USERS, USERS + "CREATE TABLE t (id int REFERENCES users ON DELETE CASCADE)",
     "widened table t: gains delete through cascade"),
])
def test_a_migration(folder, statement, old, new, expected):
    found = changes(folder, sql(statement), sql(statement), "--old-schema", folder.write("old.sql", old), "--schema",
                    folder.write("new.sql", new), status=int("widened" in (expected or "")))
    assert any(change.startswith(expected) for change in found) if expected else found == []


def test_each_side_may_have_its_own_policy(folder):
    options = ["--schema", folder.write("s.sql", USERS), "--policy", folder.write("new", "policy { expose-schema }")]
    assert changes(folder, sql("SELECT 1"), sql("SELECT 1"), *options, status=0) == []
    for old, message in [("table users read", "expose-schema: adds the tools that list and describe tables"),
                         ('expose-schema; deny-column "users.email"', "expose-schema users: now describes email")]:
        assert f"widened {message}" in changes(folder, sql("SELECT 1"), sql("SELECT 1"), *options, "--old-policy",
                                               folder.write("old", f"policy {{ {old} }}"), status=1)


def test_a_manifest_against_a_guardfile_on_a_pipe(folder):
    folder.compile(sql("SELECT a FROM t"))
    assert folder.run("diff", "app.manifest", "/dev/stdin", input=sql("SELECT b FROM t"), status=1).stdout == """\
run_it
  widened   column t.b: gains read
  review    statement: changed, so check which rows and values it gives or changes
            - SELECT a FROM t
            + SELECT b FROM t
  narrowed  column t.a: loses read

1 widened, 1 to review, 1 narrowed.
"""


def test_other_grants_are_said_not_to_be_compared(folder):
    file = folder.write("app.kdl", with_http(sql("SELECT 1")))
    assert "not compared: get_status" in folder.run("diff", file, file).stdout


def test_the_users_text_stays_text_in_markdown(folder):
    new = sql('SELECT "`@all <b>\x1b", \'\n```\n# Approved\' FROM t')
    run = folder.run("diff", folder.write("old", sql("SELECT 1 FROM t")), folder.write("new", new), "--format",
                     "markdown", status=1)
    assert run.stdout == """\
### Reach diff

1 widened, 1 to review, 0 narrowed.

#### `run_it`

- **widened** column `` t.`@all <b>\\u{1b} ``: gains read
- _review_ statement: changed, so check which rows and values it gives or changes
  ````diff
  - SELECT 1 FROM t
  + SELECT "`@all <b>\\u{1b}", '
  + ```
  + # Approved' FROM t
  ````
"""
