"""A write that may have been applied keeps its idempotency key, and one that surely was not gives it up."""

import concurrent.futures
import contextlib
import json

import pytest

from tests.runtime.harness import code_of, grant, wait_until

mysql_family = pytest.mark.parametrize("engine", ["mariadb", "mysql"])
POLICY = 'table orders write\ntable log write\nidempotency-window "10m"\n'


def logged_raise(shop, storage, policy="", schema=True):
    """Its tool raises orders 1 to 4 in turn, and a trigger logs each in a table of that storage engine."""
    shop.create(f"CREATE TABLE log (id INT) ENGINE={storage};"
                "CREATE TRIGGER logs AFTER UPDATE ON orders FOR EACH ROW INSERT INTO log VALUES (NEW.id);")
    return shop.compile(grant("raise_all", "UPDATE orders SET total = total + 1 WHERE id > 0", extra="max-writes 4"),
                        policy=POLICY + policy, schema=schema)


@contextlib.contextmanager
def holding_the_last_order(shop):
    with contextlib.closing(shop.connect()) as connection, connection.cursor() as cursor:
        cursor.execute("BEGIN")
        cursor.execute("SELECT id FROM orders WHERE id = 4 FOR UPDATE")
        yield cursor


def await_three_raised(shop):
    dirty_read = "SET SESSION TRANSACTION ISOLATION LEVEL READ UNCOMMITTED; SELECT sum(total) FROM orders"
    wait_until(lambda: shop.scalar(dirty_read) == 103)


def kill_the_write(shop):
    thread = shop.scalar("SELECT id FROM information_schema.processlist WHERE info LIKE 'UPDATE orders%'")
    shop.execute(f"KILL CONNECTION {thread}")


def logged(shop):
    return shop.scalar("SELECT count(*) FROM log")


@mysql_family
@pytest.mark.parametrize("storage, schema", [("MyISAM", True), ("MyISAM", False), ("InnoDB", True)])
@pytest.mark.parametrize("ending", ["lost", "timeout", "cancelled"])
def test_a_write_that_is_cut_off(shop, storage, schema, ending):
    app = logged_raise(shop, storage, 'statement-timeout "1500ms"' if ending == "timeout" else "", schema)
    with app.serve() as client:
        with holding_the_last_order(shop):
            first = client.start("raise_all", idempotency_key="k")
            if ending == "timeout":
                assert code_of(client.result_of(first)) == "timeout"
            elif ending == "lost":
                await_three_raised(shop)
                kill_the_write(shop)
                assert code_of(client.result_of(first)) == "upstream_failed"
            else:
                await_three_raised(shop)
                client.write(json.dumps({"jsonrpc": "2.0", "method": "notifications/cancelled",
                                         "params": {"requestId": first}}).encode())
            wait_until(lambda: shop.running_statements("total + 1") == 0)
        retry = client.call("raise_all", idempotency_key="k")
    if storage == "InnoDB":
        assert (retry, logged(shop)) == ({"rows_affected": 4}, 4)
    else:
        assert code_of(retry) == ("timeout" if ending == "timeout" else "upstream_failed")
        assert "may have kept its changes" in retry["error"]["message"] and logged(shop) == 3


@mysql_family
@pytest.mark.parametrize("storage", ["MyISAM", "InnoDB"])
def test_a_write_that_loses_a_deadlock(shop, storage):
    shop.execute("CREATE TABLE ballast (n INT); CREATE TABLE lasting (n INT) ENGINE=MyISAM")
    with logged_raise(shop, storage).serve() as client:
        with holding_the_last_order(shop) as rival, concurrent.futures.ThreadPoolExecutor() as threads:
            # The smaller transaction is the one that is rolled back, unless only it has changes that would last.
            rival.execute("INSERT INTO lasting VALUES (1)")
            rival.execute("INSERT INTO ballast VALUES " + ", ".join(["(1)"] * 100))
            first = client.start("raise_all", idempotency_key="k")
            await_three_raised(shop)
            threads.submit(rival.execute, "SELECT id FROM orders WHERE id = 1 FOR UPDATE")
            failure = client.result_of(first)
        assert "40001" in failure["error"]["message"]
        retry = client.call("raise_all", idempotency_key="k")
    assert (retry, logged(shop)) == (({"rows_affected": 4}, 4) if storage == "InnoDB" else (failure, 3))


@mysql_family
def test_a_myisam_write_that_fails_halfway(db):
    db.create("CREATE TABLE log (id INT CHECK (id < 2)) ENGINE=MyISAM;")
    with db.compile(grant("add_two", "INSERT INTO log VALUES (1), (2)", extra="max-writes 2"),
                    policy='table log write\nidempotency-window "10m"').serve() as client:
        first = client.call("add_two", idempotency_key="k")
        assert code_of(first) == "constraint_violation" and client.call("add_two", idempotency_key="k") == first
    assert logged(db) == 1


@pytest.mark.parametrize("engine", ["postgres"])
def test_a_foreign_server_that_is_lost_at_the_commit(shop):
    shop.execute(f"""
        CREATE FUNCTION die() RETURNS trigger LANGUAGE plpgsql
            AS 'BEGIN PERFORM pg_terminate_backend(pg_backend_pid()); PERFORM pg_sleep(60); END';
        CREATE CONSTRAINT TRIGGER dies AFTER INSERT ON orders INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION die();
        CREATE EXTENSION postgres_fdw;
        CREATE SERVER far FOREIGN DATA WRAPPER postgres_fdw
            OPTIONS (host '{shop.server.folder}', port '5432', dbname '{shop.name}');
        CREATE USER MAPPING FOR postgres SERVER far OPTIONS (user 'postgres');
        CREATE FOREIGN TABLE log (customer text) SERVER far OPTIONS (table_name 'orders')""")
    app = shop.compile(grant("add_one", "INSERT INTO log (customer) VALUES ('eve')"), schema=False)
    assert "unknown whether the write was applied" in app.call("add_one")["error"]["message"]


@pytest.mark.parametrize("engine", ["sqlite"])
def test_a_disk_error_after_the_point_of_commit(shop):
    app = shop.compile(grant("raise_one", "UPDATE orders SET total = total + 1 WHERE id = 4"),
                       policy='table orders write\nidempotency-window "10m"')
    # With this setting the last step is to sync the folder, after the journal is gone.
    app.env["DSN"] += "?_synchronous=EXTRA"
    app.wrapper = ["strace", "--follow-forks", "--output=/dev/null", f"--trace-path={shop.folder.resolve()}",
                   "--inject=fsync,fdatasync:error=EIO"]
    # LeakSanitizer cannot run under a tracer.
    with app.serve(LSAN_OPTIONS="detect_leaks=0") as client:
        first = client.call("raise_one", idempotency_key="k")
        assert "unknown whether the write was applied" in first["error"]["message"]
        assert client.call("raise_one", idempotency_key="k") == first
    assert shop.scalar("SELECT total FROM orders WHERE id = 4") == 41
