"""What comes back: encodings, bounds, and what the policy takes out."""

import json

import pytest

from tests.runtime.harness import code_of, grant

UUID = "123e4567-e89b-12d3-a456-426614174000"
# A column's type, a literal, and its JSON.
EVERYWHERE = [
    ("BIGINT", "9007199254740991", 9007199254740991),
    ("BIGINT", "-9007199254740992", "-9007199254740992"),
    ("DOUBLE PRECISION", "0.1", 0.1),
    ("TEXT", "'\u00e9\U0001f600\n\t\"'", '\u00e9\U0001f600\n\t"'),
    ("TEXT", f"'{'long ' * 100}'", "long " * 100),
    ("TEXT", "''", ""),
    ("DOUBLE PRECISION", "1e300", 1e300),
    ("TEXT", "'\x1b\x7f\x9b\xa0'", "\x1b\x7f\x9b\xa0"),
    ("TEXT", "NULL", None),
    ("TEXT", "'{\"a\": 1}'", '{"a": 1}'),
    ("JSON", "'{\"a\":\n[1, \"x\", null]}'", {"a": [1, "x", None]}),
    ("DATE", "'2024-02-29'", "2024-02-29"),
]
MYSQL = [
    ("BIGINT UNSIGNED", "18446744073709551615", "18446744073709551615"),
    ("INT(5) ZEROFILL", "42", 42),
    ("DECIMAL(30,10)", "12345678901234567890.0123456789", "12345678901234567890.0123456789"),
    ("FLOAT", "0.1", 0.1),
    ("DATETIME(6)", "'2024-01-02 03:04:05.123456'", "2024-01-02T03:04:05.123456"),
    ("TIMESTAMP NULL", "FROM_UNIXTIME(86400)", "1970-01-02T00:00:00"),
    ("TIME(3)", "'03:04:05.5'", "03:04:05.500"),
    ("BLOB", "x'00ff'", {"base64": "AP8="}),
    ("ENUM('a', 'b')", "'b'", "b"),
    ("BIT(10)", "b'1000000001'", 513),
    ("YEAR", "2024", 2024),
]
VALUES = {
    "sqlite": [
        ("BLOB", "x'00ff'", {"base64": "AP8="}),
        ("BLOB", "x''", {"base64": ""}),
        ("REAL", "9e999", "Infinity"),
        ("INTEGER", "'not a number'", "not a number"),
        ("JSON", "'not JSON'", "not JSON"),
        ("TEXT", "CAST(x'61ff0062' AS TEXT)", "a\ufffd\0b"),
    ],
    "postgres": [
        ("numeric", "12345678901234567890.0123456789", "12345678901234567890.0123456789"),
        ("float8", "'NaN'", "NaN"),
        ("float8", "'-Infinity'", "-Infinity"),
        ("real", "0.1", 0.1),
        ("boolean", "true", True),
        ("uuid", f"'{UUID}'", UUID),
        ("mood", "'sad'", "sad"),
        ("timestamp", "'2024-01-02 03:04:05.123456'", "2024-01-02T03:04:05.123456"),
        ("timestamptz", "'2024-01-02 03:04:05+02'", "2024-01-02T01:04:05+00:00"),
        ("timestamptz", "'infinity'", "infinity"),
        ("date", "'0044-03-15 BC'", "-0043-03-15"),
        ("timetz", "'03:04:05-08'", "03:04:05-08:00"),
        ("interval", "'1 day 2 hours'", "P1DT2H"),
        ("bytea", "'\\x00ff'", {"base64": "AP8="}),
        ("jsonb", "'{\"n\": 123456789012345678901234567890}'", {"n": 123456789012345678901234567890}),
        ("bigint[]", "'{{1,NULL},{3,9007199254740993}}'", [[1, None], [3, "9007199254740993"]]),
        ("text[]", "ARRAY['a,b', 'NULL', '', 'q\"\\', NULL]", ["a,b", "NULL", "", 'q"\\', None]),
        ("int[]", "'[0:1]={5,6}'", [5, 6]),
        ("mood[]", "'{ok}'", ["ok"]),
        ("amount[]", "'{7}'", [7]),
        ("jsonb[]", "ARRAY['{\"a\": []}'::jsonb]", [{"a": []}]),
        ("date[]", "'{}'", []),
    ],
    "mysql": MYSQL,
    "mariadb": MYSQL + [("UUID", f"'{UUID}'", UUID)],
}


@pytest.mark.parametrize("schema", [True, False])
def test_values_arrive_exactly(db, schema):
    values = EVERYWHERE + VALUES[db.engine]
    if db.engine == "postgres":
        db.create("CREATE TYPE mood AS ENUM ('ok', 'sad'); CREATE DOMAIN amount AS int;")
    db.create(f"CREATE TABLE t ({', '.join(f'c{i} {value[0]}' for i, value in enumerate(values))});",
              f"INSERT INTO t VALUES ({', '.join(value[1] for value in values)})")
    app = db.compile(grant("get_all", "SELECT * FROM t"), schema=schema)
    with app.serve(TZ="Asia/Tokyo", PGTZ="Asia/Tokyo") as client:
        assert client.rows("get_all") == [{f"c{i}": value[2] for i, value in enumerate(values)}]


@pytest.mark.parametrize("engine", ["sqlite"])
def test_computed_json_is_nested_unless_it_is_cast_to_text(shop):
    app = shop.compile(grant("get_json", "SELECT json_object('a', 1) AS j, CAST(json_object('a', 1) AS TEXT) AS t"))
    with app.serve() as client:
        assert client.rows("get_json") == [{"j": {"a": 1}, "t": '{"a":1}'}]


def test_columns_with_one_name_both_arrive(shop):
    app = shop.compile(grant("get_pair", "SELECT a.id, b.id FROM orders a JOIN orders b ON b.id = 2 WHERE a.id = 1"))
    assert app.call("get_pair") == {"truncated": False, "columns": ["id", "id_2"], "rows": [{"id": 1, "id_2": 2}]}


def test_max_bytes_drops_whole_rows(shop):
    app = shop.compile(grant("list_all", "SELECT id, customer FROM orders ORDER BY id"), policy="max-bytes 120")
    text = app.run("call", "list_all").stdout.strip()
    assert len(text) <= 120
    assert json.loads(text) == {"truncated": True, "columns": ["id", "customer"],
                                "rows": [{"id": 1, "customer": "ada"}, {"id": 2, "customer": "ada"}]}


def test_the_rest_of_an_endless_result_is_not_read(shop):
    # Without a LIMIT, MySQL would build the whole join on disk first.
    trillions = f"SELECT t0.customer FROM {', '.join(f'orders t{i}' for i in range(22))} LIMIT {10**13}"
    app = shop.compile(grant("list_endless", trillions, extra='max-rows "5"'),
                       grant("list_few", "SELECT id FROM orders", extra='max-rows "4"'))
    with app.serve() as client:
        for _ in range(2):
            result = client.call("list_endless")
            assert (result.get("truncated"), len(result["rows"])) == (True, 5)
            assert client.call("list_few")["truncated"] is False


def test_denied_keys_and_redacted_patterns_do_not_leave(db):
    profile = json.dumps({"SSN": "x1", "keep": [{"ssn": {"deep": "x2"}, "n": 1}], "inner": json.dumps({"ssn": "x3"}),
                          "mail": "ada@example.com"})
    db.create("CREATE TABLE people (ssn TEXT, doc JSON, doc_text TEXT, note TEXT);")
    app = db.compile(
        db.tool("add_person", "INSERT INTO people (doc, doc_text, note) VALUES (?, ?, ?)", "a:string", "b:string",
                "note:string"),
        grant("get_person", "SELECT doc, doc_text, note FROM people"),
        policy='table people write\ndeny-column "people.ssn"\nredact email card ssn phone',
    )
    with app.serve() as client:
        client.call("add_person", a=profile, b=profile,
                    note="ada@example.com, 4111 1111 1111 1111, 078-05-1120, +44 20 7946 0958, order 12345")
        row, = client.rows("get_person")
    cleaned = {"keep": [{"n": 1}], "inner": "{}", "mail": "[redacted]"}
    assert row["doc"] == json.loads(row["doc_text"]) == cleaned
    assert row["note"] == "[redacted], [redacted], [redacted], [redacted], order 12345"


def test_denied_keys_do_not_leave_inside_other_text(db):
    db.create("CREATE TABLE people (ssn TEXT); CREATE TABLE notes (id INT, doc JSON, doc_text TEXT);")
    values = db.pick(
        postgres=["n", "n::text", "ROW(n, 1)::text", "ARRAY[n]", "ARRAY[ROW(ARRAY[n])]::text", "to_jsonb(n::text)",
                  "'5\" ' || doc::text", "format('%s and %L', n, doc)", "xmlelement(name x, doc)",
                  "format('%L', doc)", "quote_literal(doc::text)", "quote_nullable(n)", "format('%I', doc)",
                  "quote_literal(quote_literal(doc))", "quote_literal(to_jsonb(doc_text))",
                  "encode(convert_to(doc_text, 'UTF8'), 'escape')"],
        sqlite=["'5\" ' || doc", "quote(doc)", "'x' || json_quote(doc_text)"],
        mysql=["CONCAT('5\" ', doc)", "QUOTE(doc_text)", "CONCAT('x', JSON_QUOTE(doc_text))"])
    app = db.compile(db.tool("add_note", "INSERT INTO notes (id, doc, doc_text) VALUES (?, ?, ?)", "id:integer",
                             "a:string", "b:string"),
                     *(db.tool(f"get_v{i}", f"SELECT {value} AS v FROM notes n WHERE id = ?", "id:integer")
                       for i, value in enumerate(values)), policy='table notes write\ndeny-column "people.ssn"')
    with app.serve() as client:
        for number, secret in enumerate(["hunter2", {"a": ['", hunter2\\', "}hunter2"]}, '", hunter2', '"}hunter2',
                                         ["\\", "], hunter2"]]):
            doc = json.dumps({"a": "kept", "ssn": secret, "zzzz": [{"SSN": secret}]})
            client.call("add_note", id=number, a=doc, b=doc)
            for i, value in enumerate(values):
                seen = json.dumps(client.rows(f"get_v{i}", id=number))
                assert "kept" in seen and "hunter2" not in seen, value
        if db.engine == "postgres":
            client.call("add_note", id=9, a='{"ssn": 1, "a": "b"}')
            assert client.rows("get_v1", id=9) == [{"v": '(9,"{""a"": ""b""}",)'}]


@pytest.mark.parametrize("engine", ["postgres"])
def test_denied_keys_do_not_leave_as_bytes_inside_a_row(db):
    db.create("CREATE TABLE people (ssn TEXT); CREATE TABLE t (doc bytea);", """INSERT INTO t VALUES ('{"ssn": 1}')""")
    app = db.compile(grant("get_all", "SELECT doc, t::text AS as_text, to_jsonb(t) AS as_json FROM t"),
                     policy='deny-column "people.ssn"')
    assert app.call("get_all")["rows"] == [
        {"doc": {"base64": "e30="}, "as_text": r'("\\x7b7d")', "as_json": {"doc": r"\x7b7d"}}]


@pytest.mark.parametrize("engine", ["postgres"])
def test_xml_that_spells_a_denied_key_its_own_way_is_masked(db):
    db.create("CREATE TABLE people (ssn TEXT); CREATE TABLE t (id INT, doc json);",
              """INSERT INTO t VALUES (1, '{\r\n"ssn": 1}'), (2, '{"a": 1}')""")
    app = db.compile(grant("list_all", "SELECT xmlelement(name x, xmlattributes(doc AS a)) AS attribute, "
                                       "xmlelement(name x, doc) AS content FROM t ORDER BY id"),
                     policy='deny-column "people.ssn"')
    assert app.call("list_all")["rows"] == [{"attribute": "[redacted]", "content": "[redacted]"},
                                            {"attribute": '<x a="{&quot;a&quot;: 1}"/>', "content": '<x>{"a": 1}</x>'}]


@pytest.mark.parametrize("engine", ["sqlite"])
def test_denied_keys_do_not_leave_in_a_quoted_blob(db):
    db.create("CREATE TABLE people (ssn TEXT); CREATE TABLE t (doc BLOB);",
              """INSERT INTO t VALUES (CAST('{"ssn": 1}' AS BLOB))""")
    app = db.compile(grant("get_all", "SELECT quote(doc) AS v FROM t"), policy='deny-column "people.ssn"')
    assert app.call("get_all")["rows"] == [{"v": "X'7b7d'"}]


@pytest.mark.parametrize("migration", ["ALTER TABLE t ADD COLUMN secret INT DEFAULT 4242",
                                       "ALTER TABLE t RENAME COLUMN b TO secret"])
def test_a_star_that_a_migration_changes_fails(db, migration):
    db.create("CREATE TABLE t (a INT, b INT);", "INSERT INTO t VALUES (1, 4242)")
    app = db.compile(grant("list_star", "SELECT * FROM t"), grant("list_named", "SELECT a FROM t"))
    with app.serve() as client:
        assert len(client.rows("list_star")) == 1
        db.execute(migration)
        for result in (client.call("list_star"), app.call("list_star")):
            assert code_of(result) == "forbidden.policy" and "4242" not in json.dumps(result)
        assert client.rows("list_named") == [{"a": 1}]


@pytest.mark.parametrize("engine", ["postgres"])
@pytest.mark.parametrize("statement", ["SELECT to_jsonb(t) AS j FROM t",
                                       "SELECT json_agg(s) AS j FROM (SELECT * FROM t) s",
                                       "SELECT s::text AS j FROM (TABLE t) s",
                                       "WITH s AS (SELECT * FROM t) SELECT concat(s.*) AS j FROM s",
                                       "SELECT dump() AS j", "SELECT first() AS j"])
def test_a_widened_row_inside_one_value_fails(db, statement):
    db.create("CREATE TABLE t (a JSONB); CREATE FUNCTION dump() RETURNS text LANGUAGE sql AS 'SELECT t::text FROM t';"
              "CREATE FUNCTION first() RETURNS t LANGUAGE sql AS 'SELECT * FROM t';", "INSERT INTO t VALUES ('1')")
    named = grant("list_named", "SELECT a FROM (SELECT * FROM t) s")
    with db.compile(grant("list_packed", statement), named).serve() as client:
        assert len(client.rows("list_packed")) == 1
        db.execute("ALTER TABLE t ADD COLUMN secret INT")
        assert code_of(client.call("list_packed")) == "forbidden.policy"
        assert client.rows("list_named") == [{"a": 1}]


def test_errors_name_the_constraint_and_nothing_else(shop):
    shop.execute("UPDATE orders SET code = 'hunter2' WHERE id = 1")
    app = shop.compile(
        shop.tool("add_order", "INSERT INTO orders (customer, total, code) VALUES (?, ?, ?)", "customer:string",
                  "total:integer", "code:string"),
        grant("get_broken", shop.pick(postgres="SELECT code::int FROM orders ORDER BY id",
                                      sqlite="SELECT json_extract('{}', code) FROM orders ORDER BY id",
                                      mysql="SELECT id, (SELECT code FROM orders) FROM orders")),
    )
    for arguments, name in [({"customer": "x", "total": 1, "code": "hunter2"}, "code"),
                            ({"customer": "hunter2", "total": -1}, "not_negative"),
                            ({"total": 1, "code": "hunter2!"}, "customer")]:
        error = app.call("add_order", arguments)["error"]
        assert error["code"] == "constraint_violation" and name in error["message"]
        assert "hunter2" not in error["message"] and "INSERT" not in error["message"]
    message = app.call("get_broken")["error"]["message"]
    assert "hunter2" not in message and "SELECT" not in message
    for dsn in (shop.dsn.replace(shop.name, "hunter2").replace("app.db", "hunter2"), "hunter2 hunter2"):
        error = app.call("get_broken", DSN=dsn)["error"]
        assert error["code"] == "upstream_failed" and "hunter2" not in error["message"]
