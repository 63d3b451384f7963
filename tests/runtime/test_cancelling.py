"""A call that its client cancels stops, commits nothing and gets no answer."""

import contextlib
import http.client
import json
import os
import subprocess
import urllib.parse
from pathlib import Path

import pytest

from tests.runtime.harness import STATELESS_META, grant, wait_until

on_sqlite = pytest.mark.parametrize("engine", ["sqlite"])
on_postgres = pytest.mark.parametrize("engine", ["postgres"])
RAISE = {"jsonrpc": "2.0", "id": 0, "method": "tools/call", "params": {"name": "raise_all"}}


def cancellation(number):
    return {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": number}}


def lines(*messages):
    return "\n".join(map(json.dumps, messages)).encode()


def tools(shop, policy="", siblings=""):
    endless = (f"SELECT sum({' + '.join(f't{i}.total' for i in range(20))}) AS endless "
               f"FROM {', '.join(f'orders t{i}' for i in range(20))}")
    app = shop.compile(grant("raise_all", "UPDATE orders SET total = total + 1 WHERE id > 0", extra="max-writes 4"),
                       grant("get_slow", endless), grant("get_first", "SELECT id FROM orders WHERE id = 1"),
                       policy=f'table orders write\nstatement-timeout "1h"\n{policy}', siblings=siblings)
    app.env["DSN"] += shop.pick(sqlite="?_timeout=3600000", postgres=" jit=off", other="")
    return app


@pytest.fixture
def log(tmp_path):
    return tmp_path / "audit.jsonl"


def outcomes(log):
    return [json.loads(line)["outcome"] for line in log.read_text().splitlines()]


def total(shop):
    return shop.scalar("SELECT sum(total) FROM orders")


def await_statement(shop, fragment):
    if shop.server:
        wait_until(lambda: shop.running_statements(fragment) == 1)


def test_a_cancelled_read_stops_on_the_server(shop, log):
    with tools(shop).serve("--audit", log) as client:
        number = client.start("get_slow")
        assert client.ids_from("get_first") == [1]
        await_statement(shop, "endless")
        client.write(lines(cancellation(number)))
        wait_until(lambda: outcomes(log) == ["ok", "cancelled"])
        if shop.server:
            wait_until(lambda: shop.running_statements("endless") == 0)
        assert client.ids_from("get_first") == [1]
        assert client.unread_replies() == []


@pytest.mark.parametrize("lock_outlasts_it", [True, False])
def test_a_cancelled_write_commits_nothing(shop, log, lock_outlasts_it):
    with tools(shop, 'idempotency-window "10m"').serve("--audit", log) as client:
        with shop.locking("orders", 4):
            number = client.start("raise_all", idempotency_key="k")
            await_statement(shop, "total + 1")
            client.write(lines(cancellation(number)))
            client.request("ping")
            if lock_outlasts_it:
                wait_until(lambda: outcomes(log))
        wait_until(lambda: outcomes(log))
        assert (outcomes(log), total(shop)) == (["cancelled"], 100)
        assert client.call("raise_all", idempotency_key="k") == {"rows_affected": 4}
        assert client.unread_replies() == []


@on_postgres
def test_a_call_is_cancelled_while_its_table_is_locked_for_a_migration(shop, log):
    with tools(shop).serve("--audit", log) as client, contextlib.closing(shop.connect()) as migration:
        migration.cursor().execute("BEGIN; LOCK TABLE orders")
        number = client.start("raise_all")
        await_statement(shop, "total + 1")
        client.write(lines(cancellation(number)))
        wait_until(lambda: outcomes(log) == ["cancelled"])
        wait_until(lambda: shop.running_statements("total + 1") == 0)


@on_sqlite
def test_only_the_named_call_is_cancelled(shop, log):
    with tools(shop).serve("--audit", log) as client:
        with shop.locking("orders", 4):
            client.write(lines([RAISE | {"id": "kept"}, RAISE | {"id": "later"}], RAISE, cancellation(0),
                               cancellation("later"), cancellation("unknown"), cancellation(None), cancellation([]),
                               RAISE | {"id": "7"}, cancellation(7)))
            client.request("ping")
        replies = sorted(client.unread_replies(), key=lambda reply: isinstance(reply, list))
        assert (replies[0]["id"], [reply["id"] for reply in replies[1]], len(replies)) == ("7", ["kept"], 2)
    assert (sorted(outcomes(log)), total(shop)) == (["cancelled", "cancelled", "ok", "ok"], 108)


@on_postgres
@pytest.mark.parametrize("policy, siblings", [("pool max=1", ""), ("", 'rate-limit "1/50m"')])
def test_a_call_is_cancelled_while_it_waits_for_its_turn(shop, log, policy, siblings):
    with tools(shop, policy, siblings).serve("--audit", log) as client:
        slow = client.start("get_slow")
        await_statement(shop, "endless")
        client.write(lines(RAISE, cancellation(0)))
        wait_until(lambda: outcomes(log) == ["cancelled"])
        client.write(lines(cancellation(slow)))
    assert total(shop) == 100


@on_postgres
def test_a_cancelled_call_does_not_hold_up_those_in_line_behind_it(shop, log):
    with tools(shop, "pool max=1").serve("--audit", log) as client:
        slow = client.start("get_slow")
        await_statement(shop, "endless")
        first, *others = [client.start("raise_all") for _ in range(4)]
        client.write(lines(cancellation(first)))
        wait_until(lambda: outcomes(log) == ["cancelled"])
        client.write(lines(cancellation(slow)))
        assert [client.result_of(number) for number in others] == [{"rows_affected": 4}] * 3
    assert total(shop) == 112


@contextlib.contextmanager
def posting(url, body, headers):
    """Gives the connection, with its answer unread."""
    with contextlib.closing(http.client.HTTPConnection(urllib.parse.urlsplit(url).netloc, timeout=120)) as connection:
        connection.request("POST", "/mcp", json.dumps(body), {"Content-Type": "application/json"} | headers)
        yield connection


@on_postgres
def test_over_http_a_client_cancels_only_its_own_calls(shop):
    def new_session():
        with posting(url, RAISE | {"method": "initialize"}, {}) as connection:
            return {"Mcp-Session-Id": connection.getresponse().headers["Mcp-Session-Id"]}

    with tools(shop).serve_http() as url, contextlib.ExitStack() as connections:
        sessions = [new_session(), new_session(), {}]
        with shop.locking("orders", 4):
            calls = [connections.enter_context(posting(url, RAISE, session)) for session in sessions]
            wait_until(lambda: shop.running_statements("total + 1") == 3)
            for session in (sessions[0], {}):
                with posting(url, cancellation(0), session) as connection:
                    assert connection.getresponse().status == 202
            answer = calls[0].getresponse()
            assert (answer.status, answer.headers["Content-Type"], answer.read()) == (200, "text/event-stream", b"")
        assert [b'"rows_affected":4' in call.getresponse().read() for call in calls[1:]] == [True, True]
    assert total(shop) == 108


@on_postgres
def test_hanging_up_cancels_only_in_the_stateless_version(shop, log):
    stateless = RAISE | {"params": {"name": "raise_all", "_meta": STATELESS_META}}
    headers = {"MCP-Protocol-Version": "2026-07-28", "Mcp-Method": "tools/call", "Mcp-Name": "raise_all"}
    with tools(shop).serve_http("--audit", log) as url, contextlib.ExitStack() as connections:
        with shop.locking("orders", 4):
            patient = connections.enter_context(posting(url, stateless, headers))
            await_statement(shop, "total + 1")
            with posting(url, RAISE, {}), posting(url, stateless, headers):
                wait_until(lambda: shop.running_statements("total + 1") == 3)
            wait_until(lambda: outcomes(log))
        assert b'"rows_affected":4' in patient.getresponse().read()
    assert (outcomes(log), total(shop)) == (["cancelled", "ok", "ok"], 108)


@on_sqlite
@pytest.mark.parametrize("transport", ["stdio", "http"])
@pytest.mark.parametrize("version", ["2025-11-25", "2026-07-28"])
def test_the_official_client_cancels(shop, log, transport, version):
    # With one connection, the second call has to wait for the end of the first.
    app = tools(shop, "pool max=1")
    with app.serve_http("--audit", log) if transport == "http" else contextlib.nullcontext() as url:
        target = [url] if url else app.command("serve", "--audit", log)
        subprocess.run(["node", Path(__file__).with_name("cancelling_client.mjs"), version, *target],
                       env=os.environ | app.env, check=True, timeout=120)
    assert sorted(outcomes(log)) == ["cancelled", "ok"]
