import json
import os
import shutil
import subprocess

import pytest

from tests.audit.guardfiles import Folder, guardfile, tool, with_http
from tests.support.servers import ROOT

DATA = ROOT / "testdata/manifest"
PLAIN = guardfile(tool("SELECT id FROM orders"))
OAUTH_CLIENT = 'oauth2-client "c" { token-url "https://example.com"; client-id "i"; client-secret env "S" }'


def test_the_bytes_depend_on_neither_folder_nor_environment_nor_line_ends(guardc, folder):
    shutil.copytree(DATA, folder.path / "a")
    for name in ("shop.mcp.kdl", "shop.sql"):
        folder.write(f"é b/{name}", "\ufeff" + (DATA / name).read_text().replace("\n", "\r\n"))
    folder.run("compile", folder.path / "a/shop.mcp.kdl", "-o", "one")
    Folder(guardc, folder.path / "é b").run("compile", "shop.mcp.kdl", "-o", "../two",
                                            env={**os.environ, "DATABASE_URL": "hunter2", "TENANT_ID": "hunter2"})
    assert folder.read("one") == folder.read("two")
    assert b"hunter2" not in folder.read("two") and b"shop.sql" not in folder.read("two")


def test_the_order_of_grants_makes_no_difference(folder):
    tools = [tool("SELECT id FROM orders", name="list a"), tool("SELECT email FROM users", name="list b")]
    assert folder.compile(guardfile(*tools)).stdout == folder.compile(guardfile(*reversed(tools))).stdout


def test_the_number_of_cores_makes_no_difference(folder):
    tools = [tool(f"SELECT c{n} FROM t{n % 40}", name=f"list n{n}") for n in range(2500)]
    digest = folder.compile(guardfile(*tools)).stdout
    one_core = {"preexec_fn": lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])}
    assert folder.run("compile", "app.mcp.kdl", "-o", "app.manifest", **one_core).stdout == digest
    shown = folder.run("inspect", "app.manifest", "--json").stdout
    assert folder.run("inspect", "app.manifest", "--json", **one_core).stdout == shown
    assert [each["name"] for each in json.loads(shown)["tools"]] == sorted(f"list_n{n}" for n in range(2500))
    assert folder.run("role", "app.manifest", "--name", "app").stdout.count('"c') == 2500


def test_a_file_source_is_named_and_not_read(folder):
    folder.write("dsn.txt", "hunter2")
    folder.compile(guardfile(tool("SELECT 1"), dsn='file "dsn.txt"'))
    assert b"dsn.txt" in folder.read("app.manifest") and b"hunter2" not in folder.read("app.manifest")


def test_it_prints_the_digest(folder):
    assert folder.compile(PLAIN).stdout == folder.read("app.manifest")[-32:].hex() + "  app.manifest\n"


def test_a_dash_is_standard_output(folder):
    folder.compile(PLAIN)
    piped = subprocess.check_output([folder.guardc, "compile", "app.mcp.kdl", "-o", "-"], cwd=folder.path)
    assert piped == folder.read("app.manifest")


@pytest.mark.parametrize("text, rule", [
    (guardfile(tool("DELETE FROM orders WHERE id = 1")), "verb-mismatch"),
    (with_http(PLAIN), "non-sql-grant"),
    (guardfile(tool("SELECT 1"), top='confirm "list_things" message="Sure?"'), "unenforced-guard"),
    (guardfile(tool("SELECT 1", more='fail-when "truncated"')), "unenforced-guard"),
    (guardfile(tool("SELECT 1", more='returns "rows"')), "unenforced-guard"),
    (guardfile(tool("SELECT 1"), top='rate-limit "1/1s" { store redis env "REDIS" }'), "unenforced-guard"),
    (guardfile(tool("SELECT 1"), dsn='oauth2 "c"', top=OAUTH_CLIENT), "unenforced-guard"),
])
def test_a_refusal_leaves_the_old_file(folder, text, rule):
    folder.write("app.manifest", "old")
    assert rule in folder.compile(text, status=1).stderr
    assert folder.read("app.manifest") == b"old"
    assert sorted(os.listdir(folder.path)) == ["app.manifest", "app.mcp.kdl"]


def test_only_sql_leaves_out_other_grants_but_no_guard(folder):
    assert "left out 1 non-SQL tool" in folder.compile(with_http(PLAIN), "--only-sql").stderr
    frozen = json.loads(folder.run("inspect", "app.manifest", "--json").stdout)
    assert ([each["name"] for each in frozen["tools"]], frozen["other_tools"]) == (["list_things"], ["get_status"])
    folder.compile('confirm "get_status" message="Sure?"\n' + with_http(PLAIN), "--only-sql")
    folder.compile('confirm "list_things" message="Sure?"\n' + with_http(PLAIN), "--only-sql", status=1)
    assert "no SQL grant" in folder.compile(with_http(guardfile()), "--only-sql", status=1).stderr


def test_a_grant_cannot_take_the_name_of_a_schema_tool(folder):
    text = guardfile(tool("SELECT 1", name="list tables"))
    folder.compile(text)
    policy = folder.write("policy.kdl", "policy { expose-schema }")
    assert "list_tables" in folder.compile(text, "--policy", policy, "--schema", DATA / "shop.sql", status=1).stderr


def test_verify_writes_nothing(folder):
    assert "missing" in folder.compile(PLAIN, "--verify", status=1).stderr
    assert not (folder.path / "app.manifest").exists()
    folder.compile(PLAIN)
    frozen = folder.read("app.manifest")
    folder.compile("// a comment changes nothing\n" + PLAIN, "--verify")
    assert "out of date" in folder.compile(PLAIN.replace("id", "total"), "--verify", status=1).stderr
    folder.compile(PLAIN, "--verify", "--policy", folder.write("policy.kdl", "policy { max-rows 5 }"), status=1)
    folder.compile(PLAIN, "--verify", "--schema", DATA / "shop.sql", status=1)
    assert folder.read("app.manifest") == frozen


@pytest.mark.parametrize("output", ["app.mcp.kdl", "./shop.ddl", "other.kdl", "001.sql"])
def test_it_will_not_write_over_a_source(folder, output):
    files = {"app.mcp.kdl": PLAIN, "shop.ddl": "CREATE TABLE orders (id int)", "other.kdl": "policy {}",
             "001.sql": "CREATE TABLE users (id int)"}
    for name, text in files.items():
        folder.write(name, text)
    folder.run("compile", "app.mcp.kdl", "--schema", "shop.ddl", "-o", output, status=2)
    assert {name: folder.read(name).decode() for name in files} == files


def test_it_will_not_write_over_an_inherited_file(folder):
    folder.write("base", PLAIN)
    folder.write("app.mcp.kdl", guardfile('inherit "base"\n'))
    assert "is a source file" in folder.run("compile", "app.mcp.kdl", "-o", "base", status=2).stderr
    assert folder.read("base").decode() == PLAIN


@pytest.mark.parametrize("verb, statement, writes, destructive", [
    ("list", "SELECT id FROM t", False, False),
    ("run", "SELECT id FROM t FOR UPDATE", False, False),
    ("add", "INSERT INTO t (id) VALUES (1)", True, False),
    ("add", "INSERT INTO t (id) VALUES (1) ON CONFLICT (id) DO UPDATE SET n = 1", True, True),
    ("edit", "UPDATE t SET n = 1 WHERE id = 1", True, True),
    ("remove", "WITH gone AS (DELETE FROM t WHERE id = 1 RETURNING id) SELECT id FROM gone", True, True),
    ("delete", "INSERT INTO t (id) VALUES (1)", True, True),
])
def test_hints_come_from_the_statement(folder, verb, statement, writes, destructive):
    [frozen] = folder.inspect(guardfile(tool(statement, name=f"{verb} t")))["tools"]
    assert (frozen["writes"], frozen["destructive"]) == (writes, destructive)


def test_the_exposed_schema_lacks_all_that_a_statement_could_not_read(folder):
    frozen = json.loads(folder.run("inspect", DATA / "shop.mcp.kdl", "--json").stdout)
    assert {table["name"]: ([column["name"] for column in table["columns"]], table["primary_key"])
            for table in frozen["exposed_tables"]} == {
        "directory": (["id", "email"], []),
        "logins": (["id", "email"], []),
        "orders": (["id", "tenant_id", "user_id", "status", "total"], ["id"]),
        "users": (["id", "email"], ["id"]),
    }


def test_the_exposed_schema_copes_with_odd_names_and_denied_keys(folder):
    folder.write("s.sql", 'CREATE SCHEMA hr;'
                          'CREATE TABLE hr."A ""b" (ssn text, "select" int, PRIMARY KEY (ssn, "select"))')
    top = 'schema "s.sql"\npolicy { deny-column "*.ssn"; expose-schema }'
    [table] = folder.inspect(guardfile(tool("SELECT 1"), top=top))["exposed_tables"]
    assert (table["name"], [each["name"] for each in table["columns"]], table["primary_key"]) == (
        'hr.A "b', ["select"], [])


def test_a_wholly_denied_table_does_not_deny_every_json_key(folder):
    top = 'policy { deny-column "vault.*" "*.SSN" "users.*_token" }'
    assert folder.inspect(guardfile(tool("SELECT 1"), top=top))["denied_keys"] == ["*_token", "ssn"]
