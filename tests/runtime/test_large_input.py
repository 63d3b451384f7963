"""Shapes that are answered at once in linear time, and would take minutes in quadratic time."""

import json

import pytest

from tests.runtime.harness import code_of, grant

pytestmark = pytest.mark.parametrize("engine", ["sqlite"])


def value_under(policy, db, value):
    db.create("CREATE TABLE t (v);")
    with db.connect() as connection:
        connection.execute("INSERT INTO t VALUES (CAST(? AS TEXT))", [value])
    app = db.compile(grant("get_value", "SELECT v FROM t"), policy=f"max-bytes 100000000\n{policy}", schema=False)
    return app.call("get_value")["rows"][0]["v"]


def test_a_long_list_against_many_choices(db):
    choices = [f"c{i}" for i in range(150000)]
    param = f'names:array items="string" max-items=200000 {{ one-of {" ".join(choices)} }}'
    app = db.compile(grant("count_names", "SELECT json_array_length(?) AS n", param))
    done = app.run("call", "count_names", "-", input=json.dumps({"names": [*choices, "d"]}))
    assert f"at index {len(choices)} must be one of" in json.loads(done.stdout)["error"]["message"]


def test_many_params(shop):
    arguments = {f"p{i}": i for i in range(4000)}
    statement = f"SELECT sum(column1 * column1) AS n FROM (VALUES {', '.join(['(?)'] * len(arguments))})"
    with shop.compile(grant("get_sum", statement, *(f"{name}:integer" for name in arguments))).serve() as client:
        assert client.rows("get_sum", **arguments) == [{"n": sum(i * i for i in arguments.values())}]
        assert code_of(client.call("get_sum", **arguments, other=1)) == "invalid_argument"


def test_many_keys_under_many_denials(db):
    denials = "deny-column " + " ".join(f'"other.k{i}"' for i in range(0, 300000, 2))
    kept = value_under(denials, db, json.dumps({f"k{i}": r"\x" for i in range(300000)}))
    assert list(json.loads(kept)) == [f"k{i}" for i in range(1, 300000, 2)]


def test_many_masks_in_what_could_be_one_mailbox(db):
    assert value_under("redact email ssn", db, "078-05-1120." * 200000) == "[redacted]." * 200000
