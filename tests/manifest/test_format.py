"""Reads and writes manifests with nothing but docs/manifest.md, manifest.fbs and FlatBuffers' own tools."""

import copy
import hashlib
import json
import re
import subprocess
import sys

import pytest

from tests.support.servers import ROOT

FBS = ROOT / "src/manifest/manifest.fbs"
DATA = ROOT / "testdata/manifest"


def sealed(buffer):
    return buffer + hashlib.blake2b(buffer, digest_size=32).digest()


def flatc(folder, *arguments):
    subprocess.run(["flatc", *arguments], cwd=folder.path, check=True)


@pytest.fixture
def frozen(folder):
    folder.run("compile", DATA / "shop.mcp.kdl", "-o", "app.manifest")
    return folder.read("app.manifest")


@pytest.fixture
def tree(folder, frozen):
    flatc(folder, "--json", "--strict-json", "--defaults-json", "--size-prefixed", "--raw-binary", FBS, "--",
          "app.manifest")
    return json.loads(folder.read("app.json"))


def inspect_tree(folder, tree, status):
    flatc(folder, "--binary", "--size-prefixed", FBS, folder.write("edited.json", json.dumps(tree)))
    return folder.run("inspect", folder.write("edited", sealed(folder.read("edited.bin"))), status=status)


def edited(tree, path, value):
    root = node = copy.deepcopy(tree)
    for key in path[:-1]:
        node = node[key]
    node[path[-1]] = value
    return root


def test_the_documented_loader_works(folder, frozen):
    [program] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/manifest.md").read_text(), re.S)
    flatc(folder, "--python", FBS)
    run = subprocess.run([sys.executable, "-B", folder.write("load.py", program), "app.manifest"], cwd=folder.path,
                         capture_output=True, text=True, check=True)
    assert run.stdout.splitlines() == ["create_order ['status']", "list_orders ['statuses', 'limit']", "list_people []"]


def test_a_version_1_manifest_still_opens(folder):
    kept = json.loads(folder.run("inspect", DATA / "version-1.manifest", "--json").stdout)
    create, orders, people = kept["tools"]
    assert (create["writes"], orders["max_rows"], people["statement"]) == (True, 100, "SELECT * FROM directory")
    assert orders["tables"][0]["scopes"] == [{"column": "tenant_id", "param": "tenant"}]
    assert (kept["limits"]["statement_timeout_ms"], kept["redactions"]) == (5000, ["email", "card"])
    assert folder.run("diff", DATA / "version-1.manifest", DATA / "shop.mcp.kdl").stdout == "No change in reach.\n"


def test_the_binding_plan(tree):
    create, orders, people = tree["tools"]
    assert [each["placeholder_style"] for each in tree["tools"]] == ["Dollar", "Dollar", "None"]
    assert [(each["when_omitted"], each["placeholders"][0]["role"]) for each in orders["params"]] == [
        ("Null", "Value"), ("Null", "Value"), ("RowLimit", "Limit")]
    assert orders["params"][0]["pinned"] == [{"provider": "Env", "address": "TENANT_ID"}]
    assert create["own_writes"] == [{"kind": "Insert", "in_cte": False, "listed_rows": 1}]
    assert (orders["result_from_star"], people["result_from_star"], people["result_complete"]) == (False, True, True)


def enum_paths(tree):
    """The place of one value of each enum field in the schema."""
    schema = re.sub(r"//.*", "", FBS.read_text())
    enums = set(re.findall(r"enum (\w+)", schema))
    fields = {name: dict(re.findall(r"(\w+):\[?(\w+)", body))
              for name, body in re.findall(r"(?:table|struct) (\w+) \{(.*?)\}", schema, re.S)}
    found = {}

    def walk(node, kind, path, field):
        if isinstance(node, list):
            for index, item in enumerate(node):
                walk(item, kind, [*path, index], field)
        elif kind in enums:
            found.setdefault(field, path)
        elif kind in fields:
            for key, value in node.items():
                walk(value, fields[kind][key], [*path, key], (kind, key))

    walk(tree, "Manifest", [], None)
    assert set(found) == {(kind, key) for kind in fields for key in fields[kind] if fields[kind][key] in enums}
    return found.values()


def test_an_unknown_value_of_any_enum_is_refused(folder, tree):
    inspect_tree(folder, tree, status=0)
    for path in enum_paths(tree):
        assert "malformed" in inspect_tree(folder, edited(tree, path, 99), status=2).stderr, path


@pytest.mark.parametrize("path, value", [
    (["dsn"], []),
    (["limits", "statement_timeout_ms"], 0),
    (["limits", "rate_window_ns"], 0),
    (["tools", 0, "name"], "list_orders"),
    (["tools", 0, "statement"], "SELECT 1\0"),
    (["tools", 0, "writes"], False),
    (["tools", 1, "placeholder_style"], "None"),
    (["tools", 1, "params", 0, "pinned"], []),
    (["tools", 1, "params", 1, "one_of", 0], {"kind": "String"}),
    (["tools", 1, "params", 2, "maximum"], {"kind": "Boolean"}),
    (["tools", 1, "tables", 0, "scopes", 0, "param"], 3),
    (["tools", 1, "tables", 0, "scopes", 0, "param"], 2),
])
def test_parts_that_disagree_are_refused(folder, tree, path, value):
    assert "malformed" in inspect_tree(folder, edited(tree, path, value), status=2).stderr


@pytest.mark.parametrize("spoil, words", [
    (lambda data: data[:len(data) // 2], "truncated"),
    (lambda data: data + b"\n", "damaged"),
    (lambda data: data.replace(b"TENANT_ID", b"TENANT_IX"), "does not match its digest"),
    (lambda data: sealed(data[:-32].replace(b"GM01", b"GM02", 1)), "newer than this program"),
])
def test_a_spoilt_file_gets_a_clear_message(folder, frozen, spoil, words):
    assert words in folder.run("inspect", folder.write("bad.manifest", spoil(frozen)), status=2).stderr
