import hashlib
import json

import pytest

from tests.audit.guardfiles import guardfile, tool, with_http
from tests.conformance.conformance import kdl_string
from tests.support.servers import ROOT

SHOP = ROOT / "testdata/manifest/shop.mcp.kdl"
SCHEMA = ROOT / "testdata/manifest/shop.sql"
READERS = [
    tool("SELECT email FROM users", name="list named"),
    tool("SELECT id FROM users WHERE email = 'a'", name="list filtered"),
    tool("SELECT * FROM users", name="list star"),
    tool("SELECT email FROM directory", name="list viewed"),
    tool("SELECT email FROM orders, users", name="list joined"),
    tool("UPDATE users SET email = 'a' WHERE id = 1", name="edit email"),
    tool("SELECT id FROM users", name="list ids"),
    tool("SELECT id FROM directory", name="list viewed-ids"),
]


def reachers(folder, target, *options):
    found = folder.inspect(guardfile(*READERS), "--who-reaches", target, *options)["tools"]
    return {each["tool"]: (each["operations"], each["certain"], each["routes"]) for each in found}


def test_the_table_of_tools_against_tables(folder):
    assert folder.run("inspect", SHOP).stdout.splitlines()[:6] == [
        "shop: 3 SQL tools on postgres, checked against a schema",
        "",
        "tool          directory  orders  users",
        "create_order  .          RW      .",
        "list_orders   .          R       .",
        "list_people   R          .       (R)",
    ]


def test_details(folder):
    lines = [" ".join(line.split()) for line in folder.run("inspect", SHOP).stdout.splitlines()]
    assert {
        "param tenant: string, pinned to env TENANT_ID",
        'param statuses: list of string, required, max-items 5, one of "new" "paid"',
        "insert orders (status, tenant_id)",
        "scope orders.tenant_id = tenant",
        "read users (email, id) through view directory",
        "limits max-rows 100, max-writes 1",
        "rate-limit 10/1s",
    } <= set(lines)


def test_many_tables_are_split_into_blocks(folder):
    tools = [tool(f"SELECT id FROM a_long_table_name_{n}", name=f"list t{n}") for n in range(30)]
    matrix = folder.run("inspect", folder.write("app.mcp.kdl", guardfile(*tools))).stdout.split("R read")[0]
    assert max(map(len, matrix.splitlines()[1:])) <= 120
    assert matrix.split().count("R") == 30


@pytest.mark.parametrize("options", [[], ["--json"], ["--who-reaches", "users"]])
def test_a_manifest_shows_the_same_as_its_guardfile(folder, options):
    folder.run("compile", SHOP, "-o", "shop")
    assert folder.run("inspect", "shop", *options).stdout == folder.run("inspect", SHOP, *options).stdout


@pytest.mark.parametrize("target", ["users.email", "USERS.Email", "public.users.email", "users.e*"])
def test_who_reaches_a_column(folder, target):
    assert reachers(folder, target, "--schema", SCHEMA) == {
        "edit_email": (["update"], True, []),
        "list_filtered": (["read"], True, []),
        "list_joined": (["read"], True, []),
        "list_named": (["read"], True, []),
        "list_star": (["read"], True, ["*"]),
        "list_viewed": (["read"], True, ["view directory"]),
    }


def test_who_may_reach_a_column_without_a_schema(folder):
    assert {name: certain for name, (_, certain, _) in reachers(folder, "users.email").items()} == {
        "edit_email": True, "list_filtered": True, "list_named": True, "list_joined": False, "list_star": False}


def test_who_reaches_a_table(folder):
    assert set(reachers(folder, "orders")) == set(reachers(folder, "public.orders")) == {"list_joined"}
    assert reachers(folder, "other.orders", "--schema", SCHEMA) == {}


def test_a_misspelt_name_is_not_taken_for_an_all_clear(folder):
    assert folder.run("inspect", SHOP, "--who-reaches", "users.emial").stdout == (
        "No tool reaches users.emial.\nDid you mean users.email?\n")


def test_other_grants_and_guards_are_listed(folder):
    text = with_http(guardfile(tool("SELECT 1"), top='confirm "list_things" message="Sure?"'))
    assert [folder.inspect(text)[key] for key in ("other_tools", "unenforced_guards")] == [["get_status"], ["confirm"]]
    alone = folder.inspect(with_http("wrap ward mcp shop {\n}"))
    assert (alone["tools"], alone["other_tools"], alone["dialect"]) == ([], ["get_status"], None)


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_no_literal_and_no_control_character_is_printed(folder, options):
    pinned = 'param "p" type="string" { value literal "hunter2" }'
    text = guardfile(tool('SELECT $1::text FROM "a\x1b[2J\u202e"', pinned), dsn='literal "postgres://u:hunter2@h/d"')
    run = folder.run("inspect", folder.write("app.mcp.kdl", text), *options)
    assert "[2J" in run.stdout
    assert not any(bad in run.stdout + run.stderr for bad in ("hunter2", "\x1b", "\u202e"))


def test_json_holds_every_kind_of_text_and_number(folder):
    text = 'é"\\\t\x7f🙂'
    params = f'param "p" type="string" describe={kdl_string(text)}\nparam "n" type="number" minimum=1.0 maximum=1e30'
    run = folder.run("inspect", folder.write("app.mcp.kdl", guardfile(tool("SELECT $1::text, $2::real", params))),
                     "--json")
    assert run.stdout.isascii()
    assert json.loads(run.stdout)["tools"][0]["input_schema"]["properties"] == {
        "p": {"type": "string", "description": text}, "n": {"type": "number", "minimum": 1.0, "maximum": 1e30}}


def test_a_schema_that_is_not_json_cannot_forge_output(folder):
    folder.compile(guardfile(tool("SELECT 1")))
    honest = b'"additionalProperties":false}'
    buffer = folder.read("app.manifest")[:-32].replace(honest, b'"a":1},"writes":true'.ljust(len(honest)))
    folder.write("app.manifest", buffer + hashlib.blake2b(buffer, digest_size=32).digest())
    [shown] = json.loads(folder.run("inspect", "app.manifest", "--json").stdout)["tools"]
    assert (shown["input_schema"], shown["writes"]) == (None, False)


def test_a_refused_or_missing_file_shows_nothing(folder):
    run = folder.run("inspect", folder.write("app.mcp.kdl", guardfile(tool("DROP TABLE t"))), status=1)
    assert run.stdout == "" and "statement-kind" in run.stderr
    assert "cannot read nothing" in folder.run("inspect", "nothing", status=2).stderr
