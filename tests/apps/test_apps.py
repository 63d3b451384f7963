"""The applications in testdata/apps: every query that the real engine prepares is accepted, under a policy."""

import json
import re
import subprocess
from typing import NamedTuple

import pytest

from tests.apps import engines
from tests.support.servers import ROOT

APPS = ROOT / "testdata/apps"
DIALECTS = {"postgres": ["postgres"], "sqlite": ["sqlite"], "mysql": ["mysql", "mariadb"]}
CASES = [(dialect, folder) for folder in sorted(APPS.glob("*/*")) for dialect in DIALECTS[folder.parent.name]]
WRITES = re.compile(r"\b(INSERT|UPDATE|DELETE|MERGE|REPLACE INTO)\b", re.IGNORECASE)
RESULT_TYPES = {"boolean": "boolean", "smallint": "integer", "integer": "integer", "bigint": "integer",
                "numeric": "decimal", "real": "float", "double precision": "float", "text": "text",
                "character varying": "text", "uuid": "uuid", "date": "date", "interval": "interval", "json": "json",
                "jsonb": "json", "bytea": "bytes", "timestamp without time zone": "timestamp",
                "timestamp with time zone": "timestamptz"}


class Application(NamedTuple):
    dialect: str
    folder: object
    engine: object
    guardfile: object


def grant(name, outcome, sql, param_types):
    verb = "edit" if outcome.startswith("exec") or WRITES.search(sql) else "list"
    params = "".join(f'param "p{i}" {kind} required=#true\n' for i, kind in enumerate(param_types))
    return f'can {verb} {name.lower()} {{\nsql {{\nstatement #"""\n{sql}\n"""#\n{params}}}\n}}\n'


@pytest.fixture(scope="module", params=CASES, ids=lambda case: f"{case[0]}-{case[1].name}")
def app(request, server_for, tmp_path_factory):
    dialect, folder = request.param
    scratch = tmp_path_factory.mktemp(folder.name)
    if dialect == "sqlite":
        engine = engines.Sqlite(scratch / "app.db", folder / "migrations")
    else:
        kind = engines.Postgres if dialect == "postgres" else engines.Mysql
        engine = kind(server_for(dialect), folder / "migrations")
    found = re.findall(r"^-- name: (\w+) :(\w+)\n(.*?);$", (folder / "queries.sql").read_text(), re.DOTALL | re.M)
    assert len(found) > 20
    grants = "".join(grant(name, outcome, sql, engine.prepare(sql)) for name, outcome, sql in found)
    guardfile = scratch / "app.kdl"
    guardfile.write_text(f'wrap ward mcp app {{\ndatabase {dialect} {{ value env "DATABASE_URL" }}\n{grants}}}\n')
    yield Application(dialect, folder, engine, guardfile)
    engine.close()


def guardc_on(guardc, app, schema, *arguments):
    command = [guardc, *arguments, app.guardfile, "--schema", schema, "--policy", app.folder / "policy.kdl"]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True)


def unexpected_in_schema(found):
    return not found["file"].endswith("app.kdl") and "dynamic SQL" not in found["message"]


def assert_accepted(guardc, app, schema):
    result = guardc_on(guardc, app, schema, "check", "--format", "json")
    lines = app.guardfile.read_text().splitlines()
    faults = [f"{found['rule']}: {found['message']}: "
              + (lines[found["line"] - 1] if found["file"].endswith("app.kdl") else f"{found['file']}:{found['line']}")
              for found in json.loads(result.stdout)["diagnostics"]
              if found["severity"] == "error" or unexpected_in_schema(found)]
    assert not faults, "\n".join(faults)
    assert result.returncode == 0


def assert_results_match_postgres(guardc, app):
    inspected = guardc_on(guardc, app, app.folder / "migrations", "inspect", "--json")
    tools = [tool for tool in json.loads(inspected.stdout)["tools"] if tool["result_complete"]]
    assert len(tools) > 20
    faults = []
    for tool, columns in zip(tools, app.engine.result_columns(tool["statement"] for tool in tools), strict=True):
        for ours, (name, sql_type) in zip(tool["result"], columns, strict=True):
            kind = RESULT_TYPES.get(re.sub(r"\(.*?\)|\[\]", "", sql_type), ours["type"])
            wrong_type = ours["type"] != "any" and (ours["type"], ours["array"]) != (kind, sql_type.endswith("[]"))
            if wrong_type or not re.fullmatch(re.escape(name) + r"(_\d+)?", ours["name"]):
                faults.append(f"{tool['name']}: {name} {sql_type} is not {ours}")
    assert not faults, "\n".join(faults)


def test_accepted_with_the_migrations(guardc, app):
    assert_accepted(guardc, app, app.folder / "migrations")
    if app.dialect == "postgres":
        assert_results_match_postgres(guardc, app)


def test_accepted_with_the_engines_dump(guardc, app, tmp_path):
    (tmp_path / "dump.sql").write_text(app.engine.dump())
    assert_accepted(guardc, app, tmp_path / "dump.sql")
