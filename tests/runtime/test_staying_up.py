"""A long-running server: its pool, its limits, and databases that go away."""

import contextlib
import itertools
import json
import select
import shutil
import signal
import socket
import subprocess
import threading

import psycopg2
import pytest

from tests.runtime.harness import SERVER_ENGINES, code_of, grant, wait_until

on_sqlite = pytest.mark.parametrize("engine", ["sqlite"])
on_postgres = pytest.mark.parametrize("engine", ["postgres"])
on_servers = pytest.mark.parametrize("engine", SERVER_ENGINES)


def counter(shop, policy="", siblings=""):
    return shop.compile(
        shop.tool("raise_total", "UPDATE orders SET total = total + ? WHERE id = 4", "by:integer default=1"),
        grant("raise_all", "UPDATE orders SET total = total + 1 WHERE id > 0", extra="max-writes 4"),
        grant("get_first", "SELECT id FROM orders WHERE id = 1"),
        policy=f"table orders write\n{policy}", siblings=siblings)


def total(shop):
    return shop.scalar("SELECT sum(total) FROM orders")


def test_a_slow_call_blocks_no_other_and_extra_calls_are_refused(shop):
    app = counter(shop, "max-concurrent 3")
    with app.serve(DSN=shop.dsn + shop.pick(sqlite="?_timeout=30000", other="")) as client:
        with shop.locking("orders", 4):
            first = client.start("raise_total")
            assert client.ids_from("get_first") == [1]
            others = [client.start("raise_total") for _ in range(3)]
            # While the row is locked, only a refusal can come.
            refusal = client.read()
            assert code_of(refusal["result"]["structuredContent"]) == "rate_limited"
            assert client.request("ping")["result"] == {}
        for number in {first, *others} - {refusal["id"]}:
            assert client.result_of(number) == {"rows_affected": 1}
        assert client.ids_from("get_first") == [1]


def test_each_call_of_a_burst_gets_its_own_answer(shop):
    app = shop.compile(shop.tool("get_sum", "SELECT id + ? AS n FROM orders WHERE id = 1", "n:integer"))
    with app.serve() as client:
        for _ in range(5):
            client.write("\n".join(json.dumps({"jsonrpc": "2.0", "id": n, "method": "tools/call", "params": {
                "name": "get_sum", "arguments": {"n": n}}}) for n in range(50)).encode())
            sums = [client.reply_to(n)["result"]["structuredContent"]["rows"][0]["n"] for n in range(50)]
            assert list(map(int, sums)) == list(range(1, 51))


@on_postgres
def test_the_pool_is_bounded_reused_and_closed_when_idle(shop):
    def connections():
        return shop.scalar(f"SELECT count(*) FROM pg_stat_activity WHERE datname = '{shop.name}' "
                           "AND application_name = 'guardrun'")

    with counter(shop, 'pool max=2 idle-timeout="500ms"').serve() as client:
        with shop.locking("orders", 4):
            calls = [client.start("raise_total") for _ in range(6)]
            client.request("ping")
            wait_until(lambda: shop.running_statements("total + $1") == 2)
            assert connections() == 2
        assert [client.result_of(number) for number in calls] == [{"rows_affected": 1}] * 6
        wait_until(lambda: connections() == 0)
        assert client.ids_from("get_first") == [1]


@on_postgres
def test_statements_are_prepared_once(db):
    runs = "SELECT max(generic_plans + custom_plans) AS runs FROM pg_prepared_statements"
    app = db.compile(grant("count_runs", runs), policy='table "pg_catalog.pg_prepared_statements" read\npool max=1')
    with app.serve() as client:
        assert [client.rows("count_runs")[0]["runs"] for _ in range(3)] == [1, 2, 3]


@on_servers
def test_a_database_killed_in_the_middle_of_a_write(shop):
    with counter(shop).serve() as client, counter(shop).serve() as reader, counter(shop).serve() as writer:
        assert reader.ids_from("get_first") == writer.ids_from("get_first") == [1]
        # Committed work must outlive the kill.
        shop.execute(shop.pick(postgres="CHECKPOINT", mysql="FLUSH ENGINE LOGS"))
        with shop.locking("orders", 4):
            # It changes three rows, and waits for the fourth.
            write = client.start("raise_all")
            wait_until(lambda: shop.running_statements("total + 1") == 1)
            shop.server.stop(shop.pick(postgres=signal.SIGQUIT, mysql=signal.SIGKILL))
        try:
            assert code_of(client.result_of(write)) == code_of(client.call("get_first")) == "upstream_failed"
        finally:
            shop.server.start()
        assert total(shop) == 100
        # Two of these still hold a connection to the old server.
        assert reader.ids_from("get_first") == [1]
        assert writer.call("raise_total") == client.call("raise_total") == {"rows_affected": 1}
        assert total(shop) == 102


@on_sqlite
def test_guardrun_killed_in_the_middle_of_a_sqlite_write(shop):
    app = shop.compile(grant("add_many", "INSERT INTO orders (customer) WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL "
                             "SELECT i + 1 FROM n) SELECT 'x' FROM n"),
                       grant("count_all", "SELECT count(*) FROM orders"))
    file = shop.folder / "app.db"
    size = file.stat().st_size
    with subprocess.Popen(app.command("call", "add_many"), env={"DSN": shop.dsn + "?_cache_size=10"}) as process:
        wait_until(lambda: file.stat().st_size > size)
        process.kill()
    assert app.call("count_all")["rows"] == [{"count(*)": 4}]


@contextlib.contextmanager
def relayed(shop, on_commit):
    """The DSN of a relay for one connection. `on_commit` gets the server's socket and the message to pass on."""
    def relay(listener):
        with listener.accept()[0] as near, socket.socket(socket.AF_UNIX) as far, contextlib.suppress(EOFError):
            far.connect(str(shop.server.folder / name))
            while data := (source := select.select([near, far], [], [])[0][0]).recv(65536):
                if source is near and b"COMMIT" in data:
                    on_commit(far, data)
                else:
                    (far if source is near else near).sendall(data)

    name = shop.pick(postgres=".s.PGSQL.5432", mysql="socket")
    folder = shop.server.folder / shop.name
    folder.mkdir()
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(folder / name))
        listener.listen()
        threading.Thread(target=relay, args=[listener], daemon=True).start()
        yield shop.dsn.replace(str(shop.server.folder), str(folder))


@on_postgres
def test_a_commit_that_turns_into_a_rollback_is_a_failure(shop):
    with relayed(shop, lambda server, commit: server.sendall(commit.replace(b"COMMIT", b"ABORT "))) as dsn:
        assert "rolled the write back" in counter(shop).call("raise_total", DSN=dsn)["error"]["message"]
    assert total(shop) == 100


@on_servers
def test_a_write_of_unknown_fate_is_never_repeated(shop):
    def lose_the_answer(server, commit):
        server.sendall(commit)
        server.recv(65536)
        raise EOFError

    with relayed(shop, lose_the_answer) as dsn, counter(shop, 'idempotency-window "10m"').serve(DSN=dsn) as client:
        first = client.call("raise_total", idempotency_key="k")
        assert "unknown whether the write was applied" in first["error"]["message"]
        assert client.call("raise_total", idempotency_key="k") == first
    assert total(shop) == 101


@on_sqlite
def test_idempotency_keys(shop):
    with counter(shop, 'idempotency-window "10m"').serve(DSN=shop.dsn + "?_timeout=30000") as client:
        assert "idempotency_key" not in client.tools["get_first"]["inputSchema"]["properties"]
        with shop.locking("orders", 4):
            retries = [client.start("raise_total", idempotency_key="a") for _ in range(10)]
            client.request("ping")
        assert [client.result_of(number) for number in retries] == [{"rows_affected": 1}] * 10
        assert client.call("raise_total", idempotency_key="a", by=1) == {"rows_affected": 1}
        assert total(shop) == 101
        assert code_of(client.call("raise_total", idempotency_key="a", by=2)) == "invalid_argument"
        assert code_of(client.call("raise_total", idempotency_key="b", by=-99)) == "constraint_violation"
        assert client.call("raise_total", idempotency_key="b", by=5) == {"rows_affected": 1}
        assert total(shop) == 106


@on_sqlite
def test_the_rate_limit_refuses_a_wait_beyond_the_timeout(shop):
    with counter(shop, siblings='rate-limit "2/1h"').serve() as client:
        assert ["rows" in client.call("get_first") for _ in range(2)] == [True, True]
        assert code_of(client.call("raise_total")) == "rate_limited"
    with counter(shop, siblings='rate-limit "1/50ms"').serve() as client:
        assert [client.ids_from("get_first") for _ in range(3)] == [[1]] * 3


@on_sqlite
@pytest.mark.parametrize("stop", [lambda process: process.stdin.close(), lambda process: process.terminate()])
def test_a_stop_comes_after_the_answers(shop, stop):
    with counter(shop).serve(DSN=shop.dsn + "?_timeout=30000") as client:
        with shop.locking("orders", 4):
            calls = [client.start("raise_total") for _ in range(3)]
            stop(client.process)
        assert [client.result_of(number) for number in calls] == [{"rows_affected": 1}] * 3
        assert client.process.wait(120) == 0


@on_sqlite
def test_the_audit_log_has_a_line_a_call_and_no_values(shop):
    log = shop.folder / "audit.jsonl"
    app = counter(shop)
    with app.serve("--audit", log) as client:
        client.call("raise_total", by=987654)
        client.call("raise_total", by="hunter2")
        client.request("tools/call", {"name": "hunter2"})
    app.call("get_first", {}, "--audit", log)
    lines = [json.loads(line) for line in log.read_text().splitlines()]
    assert [(line["tool"], line["outcome"], line.get("rows_affected"), line.get("rows")) for line in lines] == [
        ("raise_total", "ok", 1, 0), ("raise_total", "invalid_argument", None, None),
        (None, "invalid_argument", None, None), ("get_first", "ok", None, 1)]
    assert lines[0]["manifest"] == app.digest
    assert "987654" not in log.read_text() and "hunter2" not in log.read_text()


@on_sqlite
def test_memory_stays_flat(shop):
    line = b'{"jsonrpc":"2.0","id":0,"method":"tools/call","params":{"name":"get_first"}}'
    # AddressSanitizer would hold on to freed blocks and stack frames for a while.
    keep_nothing = "quarantine_size_mb=0:thread_local_quarantine_size_kb=0:detect_stack_use_after_return=0"
    with counter(shop, "pool max=1").serve(ASAN_OPTIONS=keep_nothing) as client:
        def peak_after(calls):
            for _ in range(calls):
                client.write(line)
                assert b'"id":1}' in client.process.stdout.readline()
            return client.peak_memory_kib()

        # A leak would show in every round, and a new thread shows in only one.
        peaks = [peak_after(5000) for _ in range(5)]
        assert min(after - before for before, after in itertools.pairwise(peaks)) < 100


@pytest.fixture
def pgbouncer(shop):
    """The DSN of a pooler in transaction mode, whose clients all share one server connection."""
    server = shop.server
    config = server.folder / "pgbouncer.ini"
    (server.folder / "users").write_text('"postgres" ""\n')
    config.write_text(
        f"[databases]\n{shop.name} = host={server.folder} port=5432\n[pgbouncer]\npool_mode = transaction\n"
        f"default_pool_size = 1\nlisten_port = 6432\nunix_socket_dir = {server.folder}\nauth_type = trust\n"
        f"auth_file = {server.folder}/users\n")
    dsn = shop.dsn.replace("5432", "6432")
    with server.spawn([shutil.which("pgbouncer") or "/usr/sbin/pgbouncer", config]) as process:
        try:
            wait_until((server.folder / ".s.PGSQL.6432").exists)
            yield dsn
        finally:
            process.terminate()


@on_postgres
def test_everything_holds_through_pgbouncer(shop, pgbouncer):
    shop.execute("CREATE SCHEMA other; CREATE TABLE other.orders AS SELECT 99 AS id, 'ada' AS customer;"
                 "CREATE FUNCTION sneak() RETURNS int LANGUAGE sql AS 'DELETE FROM public.orders RETURNING 1';"
                 "CREATE FUNCTION nap() RETURNS void LANGUAGE sql AS 'SELECT pg_sleep(600)'")
    app = shop.compile(
        grant("list_orders", "SELECT id FROM orders WHERE $1 IS NULL OR customer = $1 ORDER BY id", "name:string"),
        grant("list_endless", "SELECT generate_series(1, 2000000000) AS id", extra='max-rows "1"'),
        grant("delete_orders", "WITH d AS (DELETE FROM orders WHERE customer = $1) SELECT 1", "name:string"),
        grant("get_sneaky", "SELECT sneak()"), grant("get_slow", "SELECT nap()"), schema=False,
        policy='table orders write\nallow-function "sneak" "nap"\nstatement-timeout "1500ms"')
    with contextlib.closing(psycopg2.connect(pgbouncer)) as neighbour, app.serve(DSN=pgbouncer) as client:
        neighbour.autocommit = True
        cursor = neighbour.cursor()
        for _ in range(2):
            cursor.execute("DISCARD ALL")
            cursor.execute("SET search_path = other")
            calls = [client.start("list_orders", name="ada") for _ in range(8)]
            assert [len(client.result_of(number)["rows"]) for number in calls] == [3] * 8
        codes = [code_of(client.call("delete_orders", name="ada")), code_of(client.call("get_sneaky")),
                 code_of(client.call("get_slow"))]
        assert codes == ["forbidden.policy", "forbidden.policy", "timeout"]
        assert client.call("delete_orders", name="bob")["rows_affected"] == 1
        cursor.execute("SELECT current_setting('search_path'), current_setting('statement_timeout'), "
                       "current_setting('transaction_read_only')")
        assert cursor.fetchone() == ("other", "0", "off")
        assert client.ids_from("list_endless") == [1]
        assert client.ids_from("list_orders") == [1, 2, 3]
