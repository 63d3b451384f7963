"""Arguments: what is refused before the database, and how the rest is bound."""

import pytest

from tests.runtime.harness import code_of, grant

UUID = "123e4567-e89b-12d3-a456-426614174000"
# A declaration, values that pass, values that do not.
CONSTRAINTS = [
    ("string required=#true", ["", "5"], [None, 5, True, ["a"], {}]),
    ("integer minimum=1 maximum=100", [1, 100, 5.0, None], [0, 101, "5", 5.5, True, 2**63, 1e30]),
    ("integer maximum=9007199254740992", [2**53], [2**53 + 1]),
    ("number minimum=0.5", [0.5, 7], [0.25, "1", False]),
    ("boolean", [True, False], [0, "true"]),
    ("string max-length=3", ["abc", "\u00e9\U0001f600\u00e9"], ["abcd"]),
    ('string { one-of "new" "paid"; }', ["new"], ["NEW", "new ", ""]),
    ("number { one-of 1 2.5; }", [1, 1.0, 2.5], [2]),
    ('string format="uuid"', [UUID, UUID.upper()], [UUID[:-1], UUID + "0", UUID.replace("-", "")]),
    ('string format="date"', ["2024-02-29"], ["2023-02-29", "2024-2-9", "2024-13-01", "2024-02-29T00:00:00Z"]),
    ('string format="date-time"', ["2024-01-31T09:30:00Z", "2024-01-31t09:30:00.123456-05:30"],
     ["2024-01-31T09:30:00", "2024-01-31T24:00:00Z", "2024-01-31", "2024-01-31T09:30:00.Z"]),
    ('array items="integer" min-items=1 max-items=2 maximum=9', [[1], [1, 9]], [[], [1, 2, 3], [10], ["1"], [None], 1]),
    ('array items="string" { one-of "a"; }', [[], ["a", "a"]], [["a", "b"], [["a"]], '["a"]']),
]


@pytest.mark.parametrize("engine", ["sqlite"])
def test_constraints_hold_before_the_database_is_reached(db):
    tools = [grant(f"get_case{i}", "SELECT value FROM json_each(?)" if declared.startswith("array") else "SELECT ?",
                   f"value:{declared}") for i, (declared, _, _) in enumerate(CONSTRAINTS)]
    # With no DSN, a call that passes its checks fails at the next step.
    with db.compile(*tools).serve(DSN="") as client:
        for i, (declared, good, bad) in enumerate(CONSTRAINTS):
            for values, code in ((good, "upstream_failed"), (bad, "invalid_argument")):
                for value in values:
                    assert code_of(client.call(f"get_case{i}", value=value)) == code, (declared, value)


@pytest.mark.parametrize("schema", [True, False])
def test_optional_filters_defaults_and_omitted_limits(shop, schema):
    repeated = shop.pick(mysql=False, other=True)
    app = shop.compile(
        grant("list_filtered", "SELECT id FROM orders WHERE ($2 IS NULL OR total > $2) AND ($1 IS NULL OR "
              "customer = $1) ORDER BY id", "name:string", "above:integer") if repeated else
        grant("list_filtered", "SELECT id FROM orders WHERE (? IS NULL OR customer = ?) AND total > coalesce(?, 0) "
              "ORDER BY id", "again:string", "name:string", "above:integer"),
        shop.tool("list_page", "SELECT id FROM orders ORDER BY id LIMIT ? OFFSET ?", "limit:integer", "offset:integer",
                  extra='max-rows "3"'),
        shop.tool("list_usual", "SELECT id FROM orders WHERE customer = ?", 'name:string default="bob"'),
        schema=schema,
    )
    with app.serve() as client:
        ada = {"name": "ada"} if repeated else {"name": "ada", "again": "ada"}
        assert client.ids_from("list_filtered") == [1, 2, 3, 4]
        assert client.ids_from("list_filtered", **ada) == [1, 2, 3]
        assert client.ids_from("list_filtered", above=15, **ada) == [2, 3]
        assert client.call("list_page") == {"truncated": True, "columns": ["id"],
                                            "rows": [{"id": 1}, {"id": 2}, {"id": 3}]}
        assert client.ids_from("list_page", limit=1, offset=2) == [3]
        assert client.ids_from("list_usual") == [4]


def test_lists_bind_as_one_value(shop):
    odd = ['a"b', "c\\d", "NULL", "e,f", "{g}", " h ", "\u00e9\U0001f600", "i\nj"]

    def within(column, mysql_item, mysql_type):
        return shop.pick(
            postgres=f"{column} = ANY(?)", sqlite=f"{column} IN (SELECT value FROM json_each(?))",
            mysql=f"{column} IN (SELECT {mysql_item} FROM JSON_TABLE(?, '$[*]' COLUMNS (v {mysql_type} PATH '$')) j)")

    if shop.engine in ("mariadb", "mysql"):
        shop.execute("ALTER TABLE orders CONVERT TO CHARACTER SET utf8mb4 COLLATE utf8mb4_unicode_ci")
    app = shop.compile(
        shop.tool("list_ids", f"SELECT id FROM orders WHERE {within('id', 'v', 'BIGINT')} ORDER BY id",
                  'ids:array items="integer"'),
        shop.tool("list_names",
                  f"SELECT customer FROM orders WHERE {within('customer', 'JSON_UNQUOTE(v)', 'JSON')} ORDER BY id",
                  'names:array items="string"'),
        shop.tool("add_order", "INSERT INTO orders (customer) VALUES (?)", "name:string"),
    )
    with app.serve() as client:
        assert client.ids_from("list_ids", ids=[4, 2, 99]) == [2, 4]
        assert client.ids_from("list_ids", ids=[]) == client.ids_from("list_ids") == []
        for name in odd:
            client.call("add_order", name=name)
        assert [row["customer"] for row in client.rows("list_names", names=odd + ["ada,bob"])] == odd


def test_pinned_params_are_out_of_the_callers_reach(shop):
    app = shop.compile(shop.tool("list_mine", "SELECT id FROM orders WHERE customer = ? AND total > ?",
                                 'who:string { value env "WHO"; }', 'floor:integer minimum=5 { value env "FLOOR"; }'))
    with app.serve(WHO="ada", FLOOR="25") as client:
        assert client.tools["list_mine"]["inputSchema"]["properties"] == {}
        assert client.ids_from("list_mine") == [3]
        assert code_of(client.call("list_mine", who="bob")) == code_of(client.call("list_mine", **{"": "bob"}))
        assert code_of(client.call("list_mine", who="bob")) == "invalid_argument"
    for env in [{"WHO": "", "FLOOR": "25"}, {"WHO": "ada", "FLOOR": "hunter2"}, {"WHO": "ada", "FLOOR": "4"}]:
        error = app.call("list_mine", **env)["error"]
        assert error["code"] == "internal" and "hunter2" not in error["message"]


@pytest.mark.parametrize("engine", ["postgres", "mariadb", "mysql"])
def test_a_date_time_keeps_its_instant(db):
    db.create(f"CREATE TABLE events (at {db.pick(postgres='timestamp', mysql='DATETIME(6)')});")
    app = db.compile(db.tool("add_event", "INSERT INTO events (at) VALUES (?)", 'at:string format="date-time"'))
    assert app.call("add_event", {"at": "2024-03-01T01:30:00.25+02:00"}) == {"rows_affected": 1}
    assert db.scalar("SELECT at FROM events").isoformat() == "2024-02-29T23:30:00.250000"


# An expression over one row, its param, an argument, and the value that results.
POSTGRES_TYPING = [
    ("$1 IS NULL OR u = $1", "string", UUID, True),
    ("'\u00e9\u00e9' <> '' AND ($1 IS NULL OR $1 IS NULL OR e = $1)", "string", "sad", True),
    ("$1 IS NULL OR at > $1", "string", "2020-01-01T00:00:00Z", True),
    ("$1 IS NULL OR e = ANY($1)", 'array items="string"', ["ok"], False),
    ("$1 IS NULL OR u = ANY($1)", 'array items="string"', [UUID], True),
    ("$1 IS NULL OR small = $1", "integer", 2, True),
    ("$1 IS NULL OR exact > $1", "integer", 1, True),
    ("single = $1", "number", 0.1, True),
    ("small > $1", "number", 1.5, True),
    ("$1 IS NULL", "boolean", False, False),
    ("$1", "integer", 7, 7),
    ("$1", "boolean", True, True),
    ("$1 + $1", "integer", 4, 8),
    ("date '2024-01-01' + $1", "integer", 2, "2024-01-03"),
    ("date '2024-01-03' - $1", "integer", 2, "2024-01-01"),
    ("timestamp '2024-01-01 07:30' = ANY($1)", 'array items="string" format="date-time"',
     ["2020-01-01T00:00:00Z", "2024-01-01T09:30:00+02:00"], True),
    ("'[10, 20]'::jsonb -> $1", "integer", 1, 20),
    ("jsonb_build_object('k', $1)", "string", "v", {"k": "v"}),
    ("ARRAY[1, 2] @> $1", 'array items="integer"', [2], True),
    ("(SELECT sum(n) FROM unnest($1) AS n) > 2", 'array items="integer"', [1, 2], True),
]


@pytest.mark.parametrize("engine", ["postgres"])
@pytest.mark.parametrize("schema", [True, False])
def test_postgres_params_take_the_type_that_their_use_needs(db, schema):
    db.create("CREATE TYPE mood AS ENUM ('ok', 'sad');"
              "CREATE TABLE t (u uuid, e mood, at timestamptz, small smallint, exact numeric, single real);",
              f"INSERT INTO t VALUES ('{UUID}', 'sad', now(), 2, 1.5, 0.1)")
    tools = [grant(f"get_case{i}", f"SELECT {expression} AS v FROM t", f"p:{declared}")
             for i, (expression, declared, _, _) in enumerate(POSTGRES_TYPING)]
    with db.compile(*tools, schema=schema).serve() as client:
        for i, (expression, _, argument, value) in enumerate(POSTGRES_TYPING):
            assert client.rows(f"get_case{i}", p=argument) == [{"v": value}], expression
        assert client.rows("get_case0") == [{"v": True}]
        assert code_of(client.call("get_case0", p="not a uuid")) == "invalid_argument"
        assert code_of(client.call("get_case0", p=UUID + "\0x")) == "invalid_argument"
