import json
import sqlite3

import pytest

from tests.cli.support import ROOT, findings, run, write

AWKWARD = """
CREATE TABLE "order" (id INTEGER PRIMARY KEY, "user" TEXT, "Ship ""To" TEXT, "prénom" TEXT, businessname TEXT);
CREATE TABLE "a.b" (x INTEGER, y INTEGER, "resetToken" TEXT, PRIMARY KEY (x, y));
CREATE TABLE a_b (id INTEGER, password_hash TEXT, user_ssn TEXT);
CREATE TABLE cards (id INTEGER, cvv TEXT, hint TEXT GENERATED ALWAYS AS (substr(cvv, 1, 1)) STORED);
CREATE TABLE api_keys (id INTEGER, value TEXT);
"""


def allows(guardc, folder, dialect, sql):
    policy = (folder / "app.mcp.kdl").read_text().partition("wrap ward")[0]
    write(folder, {"policy.txt": policy})
    return run(guardc, "decide", "--dialect", dialect, "--policy", "policy.txt", cwd=folder, stdin=sql).returncode == 0


@pytest.mark.parametrize("dialect", ["postgres", "sqlite", "mysql", "mariadb"])
def test_the_starter_passes_and_denies_likely_secrets(guardc, tmp_path, dialect):
    schema = ROOT / f"testdata/cases/{dialect}.sql"
    assert run(guardc, "init", "--schema", schema, "--dialect", dialect, cwd=tmp_path).returncode == 0
    assert findings(guardc, cwd=tmp_path) == []
    assert run(guardc, "compile", "app.mcp.kdl", "-o", "out", cwd=tmp_path).returncode == 0
    assert allows(guardc, tmp_path, dialect, "SELECT email FROM users")
    for sql in ["SELECT password_hash FROM users", "SELECT ssn FROM users", "SELECT 1 FROM secrets"]:
        assert not allows(guardc, tmp_path, dialect, sql)


@pytest.mark.parametrize("dialect", ["postgres", "sqlite"])
def test_awkward_names_give_tools_that_run(guardc, guardrun, server_for, tmp_path, dialect):
    write(tmp_path, {"db/my schema.sql": AWKWARD, "tools/.keep": ""})
    script = AWKWARD + """INSERT INTO "order" VALUES (1, 'u', 's', 'p', 'b');"""
    if dialect == "sqlite":
        dsn = str(tmp_path / "app.db")
        sqlite3.connect(dsn).executescript(script).connection.close()
    else:
        server = server_for(dialect)
        server.create_database("starter")
        server.execute(script, "starter")
        dsn = server.dsn("starter")
    init = ["init", "--schema", "db/my schema.sql", "--dialect", dialect, "-o", "tools/app.mcp.kdl"]
    run(guardc, *init, cwd=tmp_path, check=True)
    run(guardc, "compile", "tools/app.mcp.kdl", "-o", "out", cwd=tmp_path, check=True)

    def call(tool, arguments):
        return json.loads(run(guardrun, "call", "out", tool, arguments, cwd=tmp_path, env={"DATABASE_URL": dsn}).stdout)

    assert call("get_order", '{"id": 1}')["rows"] == [
        {"id": 1, "user": "u", 'Ship "To': "s", "prénom": "p", "businessname": "b"}
    ]
    assert {tuple(call(tool, "{}")["columns"]) for tool in ["list_a_b", "list_a_b_2"]} == {("x", "y"), ("id",)}
    assert "error" in call("list_cards", "{}")
    assert "error" in call("list_api_keys", "{}")


@pytest.mark.parametrize("character", ["\u2028", "\u202e", "\u0085", "\ufeff"])
def test_a_name_that_kdl_must_escape_gets_its_tool(guardc, tmp_path, character):
    write(tmp_path, {"schema.sql": f'CREATE TABLE notes ("a{character}b" TEXT);'})
    run(guardc, "init", "--schema", "schema.sql", "--dialect", "postgres", cwd=tmp_path, check=True)
    assert f"a\\u{{{ord(character):x}}}b" in (tmp_path / "app.mcp.kdl").read_text()
    assert findings(guardc, cwd=tmp_path) == []
