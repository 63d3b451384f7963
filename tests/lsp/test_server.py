import random

import pytest

HEAD = 'wrap shop {\n    database pgx { value env "DSN" }\n    can list users {\n        sql {\n'
OPEN = HEAD + " " * 12


def guardfile(sql, rest=""):
    return f'{HEAD}            statement "{sql}"\n{rest}        }}\n    }}\n}}\n'


def labels(editor, at):
    return {item["label"]: item for item in editor.request("textDocument/completion", at)["result"]}


def test_positions_count_utf16_units(editor, project):
    path = project / "a.mcp.kdl"
    at = editor.open(path, guardfile("SELECT '🙂é', ‸password_hash FROM users"))
    assert editor.rules(path) == ["denied-column"]
    [finding] = editor.diagnostics[path.as_uri()]
    assert finding["range"]["start"] == at["position"]
    assert finding["range"]["end"]["character"] == at["position"]["character"] + len("password_hash")
    assert finding["relatedInformation"][0]["location"]["uri"] == (project / "policy.kdl").as_uri()

    change = {"range": finding["range"], "text": "email"}
    editor.notify("textDocument/didChange", {"textDocument": {"uri": path.as_uri(), "version": 2},
                                             "contentChanges": [change]})
    assert editor.rules(path) == []


def test_a_half_written_file_is_still_checked(editor, project):
    path = project / "a.mcp.kdl"
    editor.open(path, OPEN + 'statement "SELECT id FROM secrets"\n')
    assert {"kdl-syntax", "denied-table"} <= set(editor.rules(path))


def test_other_kdl_is_left_alone_and_closing_clears(editor, project):
    editor.open(project / "layout.kdl", "layout { pane; }\n")
    assert editor.rules(project / "layout.kdl") == []
    path = project / "a.mcp.kdl"
    at = editor.open(path, guardfile("SELECT id FROM secrets"))
    assert editor.rules(path) == ["denied-table"]
    editor.notify("textDocument/didClose", at)
    assert editor.rules(path) == []


def test_a_new_migration_is_noticed_unasked(editor, project):
    path = project / "a.mcp.kdl"
    editor.open(path, guardfile("SELECT email FROM users"))
    assert editor.rules(path) == []
    (project / "migrations/002_drop.sql").write_text("ALTER TABLE users DROP email;")
    while not editor.diagnostics[path.as_uri()]:
        editor.receive()
    assert editor.rules(path) == ["unknown-column"]


@pytest.mark.parametrize("name, text, rule", [
    ("policy.kdl", "policy { table users none; }", "denied-table"),
    ("migrations/001_start.sql", "CREATE TABLE users (id integer);", "unknown-column"),
])
def test_an_unsaved_policy_or_migration_counts(editor, project, name, text, rule):
    path = project / "a.mcp.kdl"
    editor.open(path, guardfile("SELECT email FROM users"))
    assert editor.rules(path) == []
    editor.open(project / name, text)
    assert editor.rules(path) == [rule]


def test_an_unsaved_base_counts_while_it_is_open(editor, project):
    path, base = project / "a.mcp.kdl", project / "base.kdl"
    heir = 'wrap shop { inherit "base.kdl"; database pgx { value env "DSN"; }; }'
    editor.open(path, heir)
    assert "invalid-inherit" in editor.rules(path)
    at = editor.open(base, guardfile("SELECT email FROM users"))
    assert editor.rules(path) == editor.rules(base) == []
    editor.open(path, 'policy { table users none; }\n' + heir)
    assert editor.rules(base) == ["denied-table"]
    editor.open(path, heir)
    assert editor.rules(base) == []
    editor.notify("textDocument/didClose", at)
    assert "invalid-inherit" in editor.rules(path)


def test_a_schemas_findings_go_with_its_last_user(editor, project):
    path, migration = project / "a.mcp.kdl", project / "migrations/002_broken.sql"
    migration.write_text("CREATE TABLE (")
    at = editor.open(path, guardfile("SELECT 1"))
    assert editor.rules(migration) == ["unreadable-schema"]
    editor.notify("textDocument/didChange", {**at, "contentChanges": [{"text": "wrap shop {}"}]})
    assert editor.rules(migration) == []


def test_quick_fix(editor, project):
    path = project / "a.mcp.kdl"
    at = editor.open(path, guardfile("SELECT ‸emial FROM users"))
    selection = {"start": at["position"], "end": at["position"]}
    [action] = editor.request("textDocument/codeAction", {**at, "range": selection})["result"]
    [edit] = action["edit"]["changes"][path.as_uri()]
    assert (edit["newText"], edit["range"]["start"]) == ("email", at["position"])


@pytest.mark.parametrize("text, offered, withheld", [
    ("‸", {"wrap", "policy"}, {"can"}),
    (guardfile("SELECT 1", "‸\n"), {"param", "max-rows"}, {"statement", "can"}),
    (OPEN + "sta‸", {"statement"}, {"can"}),
    (OPEN + "‸", {"statement"}, {"can"}),
    (guardfile("SELECT 1", 'param "a" type="string" ‸\n'), {"required", "max-length"}, {"type"}),
    (guardfile("SELECT 1", 'param "a" type=‸\n'), {"string", "integer"}, {"required"}),
    (guardfile("SELECT 1", 'param "a" type="‸"\n'), {"string", "integer"}, {"required"}),
    (guardfile("SELECT id FROM ‸"), {"users", "orders"}, {"secrets", "id"}),
    (guardfile("SELECT id FROM users JOIN or‸"), {"orders"}, {"id"}),
    (guardfile("SELECT ‸ FROM users"), {"email"}, {"password_hash", "total"}),
    (guardfile("SELECT o.‸ FROM users u JOIN orders AS o ON true"), {"total"}, {"email"}),
    (OPEN + 'statement "SELECT id FROM users WHERE em‸', {"email"}, {"total"}),
    (OPEN + 'statement """\n  SELECT id\n  FROM orders o\n  WHERE o.t‸\n  """\n', {"total"}, {"email"}),
    ('policy { deny-column "‸" }\n' + guardfile("SELECT 1"), {"users.email"}, {"users"}),
])
def test_completion(editor, project, text, offered, withheld):
    found = set(labels(editor, editor.open(project / "a.mcp.kdl", text)))
    assert offered <= found and not withheld & found


def test_completion_quotes_for_sql_and_for_kdl(editor, project):
    items = labels(editor, editor.open(project / "a.mcp.kdl", guardfile("SELECT dis‸ FROM users")))
    assert items["displayName"]["textEdit"]["newText"] == '\\"displayName\\"'


def test_completion_quotes_reserved_words_and_odd_names(editor, project):
    editor.open(project / "migrations/001_start.sql", 'CREATE TABLE t ("order" int, "user" int, "a""b" int, name int);')
    items = labels(editor, editor.open(project / "a.mcp.kdl", guardfile("SELECT ‸ FROM t")))
    assert [item["textEdit"]["newText"] for item in items.values()] == [
        r'\"order\"', r'\"user\"', r'\"a\"\"b\"', "name"]


@pytest.mark.parametrize("text, shown", [
    (guardfile("SELECT u.em‸ail FROM users u"), "users.email: text NOT NULL"),
    (guardfile("SELECT email FROM us‸ers"), "password_hash: text (denied)"),
    (guardfile("SELECT email FROM users").replace("list", "li‸st"), "reads users (email)\nreturns email: text"),
    (guardfile("SELECT 1", 'max-‸rows "5"\n'), "max-rows"),
])
def test_hover(editor, project, text, shown):
    at = editor.open(project / "a.mcp.kdl", text)
    assert shown in editor.request("textDocument/hover", at)["result"]["contents"]["value"]


def test_definition_is_in_the_migration(editor, project):
    at = editor.open(project / "a.mcp.kdl", guardfile("SELECT ema‸il FROM users"))
    place = editor.request("textDocument/definition", at)["result"]
    assert place["uri"] == (project / "migrations/001_start.sql").as_uri()
    assert place["range"]["start"] == {"line": 2, "character": 4}


def test_symbols(editor, project):
    at = editor.open(project / "a.mcp.kdl", guardfile("SELECT $1", 'param "id" type="integer"\n'))
    [wrap] = editor.request("textDocument/documentSymbol", at)["result"]
    [tool] = wrap["children"]
    assert (tool["name"], tool["children"][0]["name"]) == ("list_users", "id")


@pytest.mark.parametrize("body, code", [
    (b"{not json", -32700),
    (b"[" * 100000, -32600),
    (b" " * (64 * 2**20 + 1), -32600),
    (b'{"id": 1, "method": "nothing"}', -32601),
    (b'{"id": 1, "method": "textDocument/hover", "params": 7}', -32602),
], ids=["syntax", "deep", "large", "method", "params"])
def test_a_bad_message_is_answered_and_the_next_one_too(editor, body, code):
    editor.send_raw(body)
    assert editor.receive()["error"]["code"] == code


def test_every_request_is_answered_on_any_prefix_of_a_file(editor, project):
    whole = guardfile("SELECT u.email, 'é' FROM users u WHERE id = $1", 'param "id" type="integer" { one-of 1 2 }\n')
    rng = random.Random(1)
    for end in range(0, len(whole), 3):
        cursor = rng.choice([end, rng.randint(0, end)])
        at = editor.open(project / "a.mcp.kdl", whole[:cursor] + "‸" + whole[cursor:end])
        for method in ("completion", "hover", "definition", "documentSymbol"):
            assert "result" in editor.request(f"textDocument/{method}", at)
