"""The protocol, over both transports."""

import concurrent.futures
import contextlib
import http.client
import json
import os
import socket
import subprocess
import urllib.parse
from pathlib import Path

import pytest

from tests.runtime.harness import STATELESS_META, code_of, grant, wait_until

pytestmark = pytest.mark.parametrize("engine", ["sqlite"])
TOKEN = "correct-horse"
PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}


@pytest.fixture
def app(shop):
    shop.create("CREATE TABLE secrets (token TEXT);")
    return shop.compile(
        grant("list_orders", "SELECT id FROM orders WHERE customer = ?", "customer:string"),
        grant("add_order", "INSERT INTO orders (customer) VALUES (?)", "customer:string"),
        grant("tidy_orders", "DELETE FROM orders WHERE id = ?", "id:integer"),
        policy='table orders write\ntable secrets none\ndeny-column "orders.code"\nexpose-schema',
        siblings='instructions { text "Totals are in cents."; }\n'
                 'withhold "refund_order" { reason "Refunds need a person."; alternative "list_orders"; }\n'
                 'reject-empty-argument "list_orders" field="customer"')


@pytest.mark.parametrize("transport", ["stdio", "http"])
@pytest.mark.parametrize("version", ["2025-11-25", "2026-07-28"])
def test_the_official_client(app, transport, version):
    def drive(*target):
        done = subprocess.run(["node", Path(__file__).with_name("official_client.mjs"), version, *target],
                              env=os.environ | app.env | {"TOKEN": TOKEN}, capture_output=True, text=True, timeout=120)
        assert done.returncode == 0, f"{done.stderr}\nIs the client installed? npm install --prefix tests/runtime"
        return json.loads(done.stdout)

    if transport == "http":
        with app.serve_http(GUARDRUN_TOKEN=TOKEN) as url:
            seen = drive(url)
    else:
        seen = drive(*app.command("serve"))
    assert seen["version"] == version
    assert seen["instructions"] == "Totals are in cents."
    assert seen["tools"] == ["add_order", "describe_table", "list_orders", "list_tables", "refund_order", "tidy_orders"]
    assert seen["read"]["structuredContent"] == {"truncated": False, "columns": ["id"], "rows": [{"id": 4}]}
    assert seen["write"]["structuredContent"] == {"rows_affected": 1, "last_insert_id": 5}
    assert seen["refused"]["isError"] and code_of(seen["refused"]["structuredContent"]) == "invalid_argument"
    assert seen["unknown"] == -32602


def test_tools_carry_hints_and_no_sql(app):
    with app.serve() as client:
        hints = {name: (tool["annotations"]["readOnlyHint"], tool["annotations"]["destructiveHint"])
                 for name, tool in client.tools.items()}
        assert (hints["list_orders"], hints["add_order"], hints["tidy_orders"]) == (
            (True, False), (False, False), (False, True))
        assert "FROM" not in json.dumps(client.tools)


def test_withheld_tools_and_empty_arguments(app):
    with app.serve() as client:
        assert client.call("refund_order", id=1)["error"] == {
            "code": "forbidden.policy",
            "message": "This tool is withheld: Refunds need a person. (use list_orders instead)"}
        for empty in ("", "  ", None):
            assert code_of(client.call("list_orders", customer=empty)) == "invalid_argument"
        assert client.rows("list_orders") == []


def test_the_schema_is_answered_from_the_manifest(app):
    with app.serve(DSN="") as client:
        assert client.rows("list_tables") == [{"name": "orders", "kind": "table"}]
        columns = client.rows("describe_table", table="orders")
        assert [(column["name"], column["primary_key"]) for column in columns] == [
            ("id", True), ("customer", False), ("total", False)]
        assert columns[1]["type"].lower() == "varchar(50)" and not columns[1]["nullable"]
        assert client.call("describe_table", table="secrets") == client.call("describe_table", table="nothing")
        assert code_of(client.call("describe_table")) == code_of(client.call("list_tables", x=1)) == "invalid_argument"


def test_versions(app):
    with app.serve() as client:
        for asked in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "1999-01-01"]:
            agreed = client.request("initialize", {"protocolVersion": asked})["result"]["protocolVersion"]
            assert agreed == (asked if asked > "2000" else "2025-11-25")
        stateless = {"_meta": STATELESS_META}
        assert "2026-07-28" in client.request("server/discover", stateless)["result"]["supportedVersions"]
        assert {"resultType", "ttlMs", "cacheScope"} < client.request("tools/list", stateless)["result"].keys()
        assert client.request("ping", stateless)["error"]["code"] == -32601
        future = {"io.modelcontextprotocol/protocolVersion": "2099-01-01"}
        error = client.request("tools/list", {"_meta": STATELESS_META | future})["error"]
        assert (error["code"], error["data"]["requested"]) == (-32022, "2099-01-01")
        bare = {"io.modelcontextprotocol/protocolVersion": "2026-07-28"}
        assert client.request("tools/list", {"_meta": bare})["error"]["code"] == -32602


def test_bad_messages_get_an_error_and_the_server_goes_on(app):
    call = b'{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"list_orders","arguments":%s}}'
    with app.serve() as client:
        for line, number, code in [
            (b"{", None, -32700), (b"\xff", None, -32700), (b"5", None, -32600), (b"[]", None, -32600),
            (b'{"id":7,"method":"ping"}', 7, -32600), (b'{"jsonrpc":"2.0","id":null,"method":"ping"}', None, -32600),
            (b'{"jsonrpc":"2.0","id":"x","method":"nothing"}', "x", -32601),
            (call % (b"[" * 100000 + b"]" * 100000), 7, -32700), (call % (b"9" * 30), 7, -32700),
            (call % (b" " * (9 << 20) + b"{}"), None, -32600),
        ]:
            client.write(line)
            reply = client.read()
            assert (reply["id"], reply["error"]["code"]) == (number, code), line[:80]
        notification = {"jsonrpc": "2.0", "method": "notifications/initialized"}
        client.write(b"\r\n" + json.dumps(notification).encode() + b"\r")
        client.write(json.dumps([PING, notification, PING | {"id": "b"}]).encode())
        assert [reply["id"] for reply in client.read()] == [1, "b"]
    assert json.loads(app.run("serve", input="\ufeff" + json.dumps(PING)).stdout)["result"] == {}


def send(url, body=PING, method="POST", **headers):
    parts = urllib.parse.urlsplit(url)
    connection = http.client.HTTPConnection(parts.netloc, timeout=120)
    headers = {"Content-Type": "application/json"} | {name.replace("_", "-"): text for name, text in headers.items()}
    connection.request(method, parts.path, json.dumps(body) if method == "POST" else None, headers)
    with connection.getresponse() as response:
        return response.status, json.loads(response.read() or "{}")


def test_http_checks_origin_and_shape(app):
    with app.serve_http("--allow-origin", "https://app.example", address="0") as url:
        assert url.startswith("http://127.0.0.1:")
        for origin in ["http://localhost:3000", "http://[::1]", "https://app.example"]:
            assert send(url, Origin=origin)[0] == 200
        for origin in ["https://evil.example", "http://localhost.evil.example", "http://127.0.0.1.example", "null"]:
            assert send(url, Origin=origin)[0] == 403
        assert send(url, {"jsonrpc": "2.0", "method": "notifications/initialized"}) == (202, {})
        assert send(url, Range="bytes=0-5,0-") == send(url)
        assert send(url, method="GET")[0] == 405
        assert send(url + "/other")[0] == 404
        assert send(url, Content_Type="text/plain")[0] == 415
        assert send(url, " " * (9 << 20))[0] == 413
        assert send(url, MCP_Protocol_Version="1999-01-01")[0] == 400
        taken = app.run("serve", "--http", urllib.parse.urlsplit(url).netloc)
        assert taken.returncode == 2 and "cannot listen" in taken.stderr


def test_http_headers_must_agree_with_the_body(app):
    call = PING | {"method": "tools/call", "params": {"name": "list_tables", "_meta": STATELESS_META}}
    good = {"MCP_Protocol_Version": "2026-07-28", "Mcp_Method": "tools/call", "Mcp_Name": "list_tables"}
    with app.serve_http() as url:
        assert send(url, call, **good)[0] == 200
        assert send(url, call, **good | {"Mcp_Name": "=?base64?bGlzdF90YWJsZXM=?="})[0] == 200
        for header in good:
            status, reply = send(url, call, **good | {header: "2025-11-25"})
            assert (status, reply["error"]["code"]) == (400, -32020)
        assert send(url, call | {"method": "nothing"}, **good | {"Mcp_Method": "nothing"})[0] == 404


def test_http_answers_what_was_asked_before_it_stops(shop):
    app = shop.compile(grant("set_total", "UPDATE orders SET total = 0 WHERE id = 4"),
                       policy="table orders write\nmax-concurrent 1")
    call = PING | {"method": "tools/call", "params": {"name": "set_total"}}
    with concurrent.futures.ThreadPoolExecutor() as threads, contextlib.ExitStack() as lock:
        lock.enter_context(shop.locking("orders", 4))
        with app.serve_http(DSN=shop.dsn + "?_timeout=30000") as url:
            calls = concurrent.futures.as_completed([threads.submit(send, url, call) for _ in range(2)])
            assert code_of(next(calls).result()[1]["result"]["structuredContent"]) == "rate_limited"
            # The other call goes on waiting until the server has stopped listening.
            threads.submit(lambda: (wait_until(lambda: not listens(url)), lock.close()))
        assert next(calls).result()[1]["result"]["structuredContent"] == {"rows_affected": 1}


def listens(url):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", urllib.parse.urlsplit(url).port)) == 0


def test_http_needs_a_token_beyond_loopback(app):
    done = app.run("serve", "--http", "0.0.0.0:0")
    assert done.returncode == 2 and "GUARDRUN_TOKEN" in done.stderr
    with app.serve_http(GUARDRUN_TOKEN=TOKEN) as url:
        assert send(url)[0] == send(url, Authorization=f"Bearer {TOKEN[:-1]}")[0] == 401
        assert send(url, Authorization=f"bearer {TOKEN}")[0] == 200
