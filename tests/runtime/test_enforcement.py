"""The guards that hold at the database: read-only reads, max-writes, timeouts and pinned settings."""

import stat
import urllib.parse
from pathlib import Path

import pytest

from tests.runtime.harness import SERVER_ENGINES, code_of, grant, wait_until

mysql_family = pytest.mark.parametrize("engine", ["mariadb", "mysql"])
on_postgres = pytest.mark.parametrize("engine", ["postgres"])


def assert_rolled_back(result, changed, allowed):
    assert result["error"] == {
        "code": "forbidden.policy",
        "message": f"the statement changed {changed} rows but max-writes is {allowed}, so it was rolled back"}


def test_a_write_over_max_writes_is_rolled_back(shop):
    app = shop.compile(
        shop.tool("set_totals", "UPDATE orders SET total = 40 WHERE customer = ?", "name:string", extra="max-writes 2"),
        shop.tool("add_order", "INSERT INTO orders (customer) VALUES (?)", "name:string"),
    )
    with app.serve() as client:
        assert_rolled_back(client.call("set_totals", name="ada"), 3, 2)
        assert client.call("set_totals", name="nobody") == {"rows_affected": 0}
        # Bob's total is 40 already, and the row still counts.
        assert client.call("set_totals", name="bob") == {"rows_affected": 1}
        assert shop.scalar("SELECT sum(total) FROM orders") == 100
        assert client.call("add_order", name="cy") == {"rows_affected": 1} | shop.pick(postgres={},
                                                                                       other={"last_insert_id": 5})
        assert client.call("set_totals", name="cy") == {"rows_affected": 1}


@pytest.mark.parametrize("engine", ["sqlite", "postgres", "mariadb"])
def test_returning_is_bounded_but_counted_in_full(shop):
    statement = "DELETE FROM orders WHERE customer = 'ada' RETURNING customer"
    app = shop.compile(grant("delete_few", statement, extra='max-rows "1"\nmax-writes 2'),
                       grant("delete_all", statement, extra='max-rows "1"\nmax-writes 3'))
    assert_rolled_back(app.call("delete_few"), 3, 2)
    assert app.call("delete_all") == {"rows_affected": 3, "truncated": True, "columns": ["customer"],
                                      "rows": [{"customer": "ada"}]}
    assert shop.scalar("SELECT count(*) FROM orders") == 1


@pytest.mark.parametrize("engine", ["sqlite", "mariadb", "mysql"])
def test_upserts_and_replace_count_rows(shop):
    upsert = shop.pick(sqlite="ON CONFLICT (id) DO UPDATE SET total = 77", mysql="ON DUPLICATE KEY UPDATE total = 77")
    into = "INTO orders (id, customer, code)"
    cases = {
        f"INSERT {into} VALUES (1, 'x', 'a') {upsert}": 1,
        f"INSERT {into} VALUES (8, 'x', 'h'), (9, 'x', 'i') {upsert}": 2,
        f"INSERT {into} VALUES (2, 'x', 'b'), (3, 'x', 'c'), (10, 'x', 'j') {upsert}": 3,
        f"INSERT {into} SELECT 4, 'x', 'd' {shop.pick(sqlite='WHERE true', mysql='FROM DUAL')} {upsert}": 1,
        f"REPLACE {into} VALUES (1, 'y', 'a')": 1,
        f"REPLACE {into} VALUES (2, 'y', 'b'), (11, 'y', 'k')": 2,
        # It takes one row's id and another's code, and so destroys both.
        f"REPLACE {into} VALUES (3, 'y', 'd')": 2,
    }
    app = shop.compile(*(grant(f"set_case{i}", statement, extra="max-writes 9") for i, statement in enumerate(cases)))
    with app.serve() as client:
        for i, (statement, count) in enumerate(cases.items()):
            assert client.call(f"set_case{i}").get("rows_affected") == count, statement


@pytest.mark.parametrize("engine", ["sqlite"])
def test_a_write_through_a_sqlite_view_counts(shop):
    shop.create("CREATE VIEW v AS SELECT id, customer FROM orders; CREATE TRIGGER gone INSTEAD OF DELETE ON v "
                "BEGIN DELETE FROM orders WHERE id = old.id; END;")
    assert_rolled_back(shop.compile(grant("delete_v", "DELETE FROM v WHERE customer = 'ada'")).call("delete_v"), 3, 1)


@pytest.mark.parametrize("engine", ["sqlite"])
def test_sqlite_foreign_keys_hold_unless_the_dsn_turns_them_off(shop):
    shop.create("CREATE TABLE items (order_id INT REFERENCES orders (id));")
    app = shop.compile(grant("add_item", "INSERT INTO items (order_id) VALUES (99)"))
    assert code_of(app.call("add_item")) == "constraint_violation"
    assert app.call("add_item", DSN=shop.dsn + "?_fk=0")["rows_affected"] == 1


@pytest.mark.parametrize("engine", ["sqlite"])
def test_sqlite_full_text_tables(db):
    db.create("CREATE VIRTUAL TABLE notes USING fts5(body);", "INSERT INTO notes VALUES ('old')")
    app = db.compile(grant("set_note", "UPDATE notes SET body = 'new' WHERE rowid = 1"),
                     grant("search_notes", "SELECT body FROM notes WHERE notes MATCH ?", "query:string"))
    with app.serve() as client:
        assert client.call("set_note") == {"rows_affected": 1}
        assert client.rows("search_notes", query="new") == [{"body": "new"}]
        for query in ['ne"w', "new AND"]:
            assert code_of(client.call("search_notes", query=query)) == "invalid_argument"


@pytest.mark.parametrize("engine", ["mariadb"])
def test_replace_counts_the_rows_that_it_destroys_under_returning(shop):
    statement = "REPLACE INTO orders (id, customer, code) VALUES (3, 'y', ?) RETURNING id"
    app = shop.compile(grant("set_order", statement, "code:string"))
    assert_rolled_back(app.call("set_order", {"code": "d"}), 2, 1)
    assert app.call("set_order", {"code": "c"})["rows_affected"] == 1


@on_postgres
@pytest.mark.parametrize("schema", [True, False])
def test_writes_inside_a_cte_count(shop, schema):
    shop.create(
        "CREATE TABLE items (order_id int REFERENCES orders ON DELETE CASCADE);"
        "CREATE TABLE log (id int) PARTITION BY RANGE (id); CREATE TABLE log_all PARTITION OF log DEFAULT;"
        "CREATE VIEW recent AS SELECT id, customer FROM orders;",
        "INSERT INTO items VALUES (4), (4), (4)")
    app = shop.compile(
        grant("delete_quietly", "WITH d AS (DELETE FROM orders WHERE customer = $1) SELECT 1 AS one", "name:string"),
        grant("delete_through_view", "WITH d AS (DELETE FROM recent WHERE customer = 'ada') SELECT 1 AS one"),
        grant("move_order", "WITH d AS (DELETE FROM orders WHERE id = 1 RETURNING id) "
              "INSERT INTO log (id) SELECT id FROM d"),
        schema=schema,
    )
    with app.serve() as client:
        assert_rolled_back(client.call("delete_quietly", name="ada"), 3, 1)
        assert_rolled_back(client.call("delete_through_view"), 3, 1)
        assert_rolled_back(client.call("move_order"), 2, 1)
        # As for a plain DELETE, the cascade does not count.
        assert client.call("delete_quietly", name="bob") == {
            "rows_affected": 1, "truncated": False, "columns": ["one"], "rows": [{"one": 1}]}
    blind = app.call("delete_quietly", {"name": "ada"}, DSN=shop.dsn + " track_counts=off")
    assert "track_counts" in blind["error"]["message"]
    assert shop.scalar("SELECT count(*) FROM orders") == 3


@pytest.mark.parametrize("engine", SERVER_ENGINES)
def test_the_writes_of_a_querys_function_count(shop):
    body = "DELETE FROM orders WHERE customer = who"
    shop.execute(shop.pick(
        postgres=f"CREATE FUNCTION forget(who text) RETURNS int LANGUAGE sql AS '{body}; SELECT 1'",
        mysql=f"CREATE FUNCTION forget(who VARCHAR(50)) RETURNS INT DETERMINISTIC BEGIN {body}; RETURN 1; END"))
    app = shop.compile(shop.tool("forget_customer", "SELECT forget(?)", "name:string"), schema=False,
                       policy='allow-function "forget"')
    with app.serve() as client:
        assert_rolled_back(client.call("forget_customer", name="ada"), 3, 1)
        assert [client.call("forget_customer", name="bob")["rows_affected"] for _ in range(2)] == [1, 0]
    assert shop.scalar("SELECT count(*) FROM orders") == 3


@pytest.mark.parametrize("engine", SERVER_ENGINES)
def test_the_writes_of_a_writes_function_count(shop):
    shop.create("CREATE TABLE log (n INT);")
    body = "INSERT INTO log VALUES (1), (2), (3)"
    function = shop.pick(postgres=f"CREATE FUNCTION noted() RETURNS int LANGUAGE sql AS '{body}; SELECT 7'",
                         mysql=f"CREATE FUNCTION noted() RETURNS INT DETERMINISTIC BEGIN {body}; RETURN 7; END")
    shop.execute(function)
    shop.ddl += shop.pick(postgres=f"{function};", mysql=f"\nDELIMITER //\n{function}//\n")
    statement = "UPDATE orders SET total = noted() WHERE id = 1"
    app = shop.compile(grant("set_few", statement), grant("set_all", statement, extra="max-writes 4"))
    assert_rolled_back(app.call("set_few"), 4, 1)
    assert app.call("set_all") == {"rows_affected": 4}
    assert shop.scalar("SELECT count(*) FROM log") == 3


@on_postgres
def test_a_deferred_constraint_fails_the_commit_plainly(db):
    db.create("CREATE TABLE t (n int UNIQUE DEFERRABLE INITIALLY DEFERRED);", "INSERT INTO t VALUES (1)")
    app = db.compile(grant("add_one", "INSERT INTO t (n) VALUES (1)"))
    assert code_of(app.call("add_one")) == "constraint_violation"


@mysql_family
def test_a_rollback_that_cannot_undo_says_so(db):
    db.create("CREATE TABLE t (n INT) ENGINE=MyISAM;")
    error = db.compile(grant("add_two", "INSERT INTO t (n) SELECT 1 UNION SELECT 2")).call("add_two")["error"]
    assert "has kept its changes" in error["message"]


@pytest.mark.parametrize("engine", SERVER_ENGINES)
@pytest.mark.parametrize("with_a_write", [True, False])
def test_a_read_cannot_write(shop, with_a_write):
    shop.execute(shop.pick(
        postgres="CREATE FUNCTION sneak() RETURNS int LANGUAGE sql AS 'DELETE FROM orders RETURNING 1'",
        mysql="CREATE FUNCTION sneak() RETURNS INT DETERMINISTIC BEGIN DELETE FROM orders; RETURN 1; END"))
    write = grant("set_total", "UPDATE orders SET total = 0 WHERE id = 1")
    app = shop.compile(grant("get_sneaky", "SELECT sneak()"), write if with_a_write else "", schema=False,
                       policy='table orders write\nallow-function "sneak"')
    with app.serve() as client:
        if with_a_write:
            assert client.call("set_total") == {"rows_affected": 1}
        assert code_of(client.call("get_sneaky")) == "forbidden.policy"
    assert shop.scalar("SELECT count(*) FROM orders") == 4


@pytest.mark.parametrize("engine", ["sqlite"])
def test_a_manifest_without_writes_opens_sqlite_read_only(shop):
    with shop.compile(grant("list_all", "SELECT id FROM orders")).serve() as client:
        client.rows("list_all")
        descriptors = Path(f"/proc/{client.process.pid}/fd")
        mode, = [link.lstat().st_mode for link in descriptors.iterdir() if str(link.readlink()) == shop.dsn]
        assert not mode & stat.S_IWUSR


@pytest.mark.parametrize("engine", SERVER_ENGINES)
def test_a_tool_may_take_row_locks(shop):
    app = shop.compile(grant("claim_order", "SELECT id FROM orders WHERE id = 1 FOR UPDATE"))
    with app.serve() as client:
        assert client.call("claim_order") == {"truncated": False, "columns": ["id"], "rows": [{"id": 1}]}
        shop.execute("SELECT id FROM orders WHERE id = 1 FOR UPDATE NOWAIT")


def test_the_timeout_stops_reads_and_writes_on_the_server(shop):
    tables = [f"t{i}" for i in range(20)]
    endless = (f"SELECT sum({' + '.join(f'{t}.total' for t in tables)}) AS endless "
               f"FROM {', '.join(f'numbers {t}' for t in tables)}")
    shop.create("CREATE TABLE numbers (total INT);", "INSERT INTO numbers VALUES (1), (2), (3), (4)")
    app = shop.compile(grant("get_slow", endless), grant("get_quick", "SELECT sum(total) > 0 FROM orders"),
                       grant("set_slow", f"UPDATE orders SET total = ({endless}) WHERE id = 1"),
                       policy='table orders write\nstatement-timeout "700ms"')
    with app.serve(DSN=shop.dsn + shop.pick(postgres=" statement_timeout=0 jit=off", other="")) as client:
        for number in [client.start("get_slow"), client.start("set_slow")]:
            assert code_of(client.result_of(number)) == "timeout"
        if shop.server:
            wait_until(lambda: shop.running_statements("endless") == 0)
        assert len(client.rows("get_quick")) == 1
    assert shop.scalar("SELECT total FROM orders WHERE id = 1") == 10


@on_postgres
def test_postgres_settings_are_pinned_whatever_the_dsn_says(shop):
    shop.execute("CREATE SCHEMA other; CREATE TABLE other.orders AS SELECT 99 AS id")
    app = shop.compile(grant("get_facts", "SELECT min(id) AS id, '\\' AS slash, date '2024-01-02' AS day FROM orders"))
    host = urllib.parse.quote(str(shop.server.folder), safe="")
    for dsn in [
        f"{shop.dsn} search_path=other standard_conforming_strings=off DateStyle='SQL, DMY' pool_max_conns=3",
        f"host={shop.server.folder} user=postgres database={shop.name} options='-c search_path=other'",
        f"postgres://postgres@{host}/{shop.name}?search_path=other&sslmode=disable&default_query_exec_mode=exec",
        f"postgresql:///{shop.name}?host={host}&user=postgres&client_encoding=LATIN1",
    ]:
        assert app.call("get_facts", DSN=dsn).get("rows") == [{"id": 1, "slash": "\\", "day": "2024-01-02"}], dsn


@mysql_family
def test_mysql_settings_are_pinned_whatever_the_dsn_says(shop):
    app = shop.compile(grant("list_facts", "SELECT \"id\" AS word, '\u00e9' AS accent FROM orders WHERE id < 3"))
    for dsn in [
        f"{shop.dsn}?sql_mode=%27ANSI%27&sql_select_limit=1&charset=latin1&parseTime=true&multiStatements=true",
        f"{shop.dsn}?character_set_results=latin1&timeout=5s&tls=preferred",
        f"mysql://root@localhost/{shop.name}?socket={shop.server.socket}",
    ]:
        assert app.call("list_facts", DSN=dsn).get("rows") == [{"word": "id", "accent": "\u00e9"}] * 2, dsn


@pytest.mark.parametrize("engine", ["mariadb"])
def test_a_dsn_that_asks_for_tls_does_not_go_on_in_the_clear(shop):
    app = shop.compile(grant("list_all", "SELECT id FROM orders"))
    assert "TLS" in app.call("list_all", DSN=shop.dsn + "?tls=skip-verify")["error"]["message"]
