import json

import jsonschema
import pytest

from tests.audit.guardfiles import guardfile, tool
from tests.support.servers import ROOT

TYPES = """CREATE TABLE t (i bigint NOT NULL, d numeric NOT NULL, f float8 NOT NULL, s text, u uuid NOT NULL,
    b boolean NOT NULL, at timestamptz NOT NULL, j jsonb NOT NULL, y bytea NOT NULL, a integer[] NOT NULL)"""


def valid(schema, value):
    verdicts = set()
    for draft in (jsonschema.Draft7Validator, jsonschema.Draft202012Validator):
        draft.check_schema(schema)
        verdicts.add(draft(schema).is_valid(value))
    [verdict] = verdicts
    return verdict


def output_schema(folder, statement, ddl=TYPES, dialect="postgres", name="list t"):
    options = ["--schema", folder.write("schema.sql", ddl)] if ddl else []
    return folder.inspect(guardfile(tool(statement, name=name), dialect=dialect), *options)["tools"][0]["output_schema"]


def result(**row):
    return {"truncated": False, "columns": list(row), "rows": [row]}


def test_inputs_have_every_constraint_and_no_pinned_param(folder):
    frozen = json.loads(folder.run("inspect", ROOT / "testdata/manifest/shop.mcp.kdl", "--json").stdout)
    create, orders, people = (each["input_schema"] for each in frozen["tools"])
    assert orders == {
        "type": "object",
        "properties": {
            "statuses": {"type": "array", "items": {"type": "string", "enum": ["new", "paid"]}, "maxItems": 5},
            "limit": {"type": "integer", "minimum": 1, "maximum": 100, "default": 20},
        },
        "required": ["statuses"],
        "additionalProperties": False,
    }
    assert people == {"type": "object", "properties": {}, "additionalProperties": False}
    assert valid(create, {"status": "new", "idempotency_key": "k"})
    assert not valid(create, {"status": "new", "tenant": "other"})
    assert not valid(create, {"status": "x" * 11})


def test_inputs_keep_text_and_numbers_exact(folder):
    params = r'''param "a \"b\"" type="string" format="uuid" describe="é\n\u{1}"
                 param "n" type="integer" maximum=9223372036854775807
                 param "x" type="number" minimum=0.5
                 param "q" type="string"'''
    text = guardfile(tool("SELECT $1::text, $2::int8, $3::float8, $4::text", params),
                     top='reject-empty-argument "list_things" field="q"')
    assert folder.inspect(text)["tools"][0]["input_schema"]["properties"] == {
        'a "b"': {"type": "string", "format": "uuid", "description": "é\n\x01"},
        "n": {"type": "integer", "maximum": 2**63 - 1},
        "x": {"type": "number", "minimum": 0.5},
        "q": {"type": "string", "minLength": 1},
    }


@pytest.mark.parametrize("column, possible, impossible", [
    ("i", [1, "9007199254740993"], [None, 1.5]),
    ("d", ["1.50", "NaN"], [1.5]),
    ("f", [1, 1.5, "NaN", "-Infinity"], [None]),
    ("s", ["a", None], [1]),
    ("u", ["[redacted]"], [None]),
    ("b", [True], [1]),
    ("at", ["2024-01-01T00:00:00+00:00", "infinity"], [0]),
    ("j", [None, 1, "a", [], {}], []),
    ("y", [{"base64": "AA=="}], ["AA=="]),
    ("a", [[], [1, None], [[1], [2]]], [None, [1.5]]),
])
def test_outputs_admit_each_encoding_of_a_type(folder, column, possible, impossible):
    schema = output_schema(folder, f"SELECT {column} AS v FROM t")
    assert [value for value in possible + impossible if valid(schema, result(v=value))] == possible


def test_outputs_follow_repeated_names_and_outer_joins(folder):
    schema = output_schema(folder, "SELECT t.i, o.b AS i, t.d AS i_2 FROM t LEFT JOIN t o ON false")
    assert schema["properties"]["rows"]["items"]["properties"] == {
        "i": {"type": ["integer", "string"]}, "i_3": {"type": ["boolean", "null"]}, "i_2": {"type": "string"}}


@pytest.mark.parametrize("statement, ddl, dialect", [
    ("SELECT v FROM t", None, "postgres"),
    ("SELECT *, 1 AS v FROM t", None, "postgres"),
    ("SELECT v FROM t", "CREATE TABLE t (v integer)", "sqlite"),
])
def test_a_type_that_is_not_certain_is_any(folder, statement, ddl, dialect):
    schema = output_schema(folder, statement, ddl, dialect)
    assert all(valid(schema, result(v=value)) for value in (None, 1.5, "a", {"base64": ""}))


def test_outputs_admit_writes_and_failures(folder):
    schema = output_schema(folder, "INSERT INTO t (v) VALUES (1) RETURNING v", None, "sqlite", "add t")
    assert set(schema["properties"]) == {"rows_affected", "last_insert_id", "truncated", "columns", "rows", "error"}
    assert valid(schema, {"rows_affected": 1, "last_insert_id": 7, **result(v=1)})
    assert valid(schema, {"error": {"code": "timeout", "message": "too slow"}})
