"""The verdict on each statement in testdata/verdicts, without and with its schema.

A file has the sections `== dialects`, `== policy`, `== schema` and `== cases`. A case is one line:

    [dialect,dialect] WITHOUT WITH | statement

Each verdict is `ok`, a rule that must be among the errors, `doubtful-name` for that warning alone, or `-` for
any. `$1` is the pinned param `tenant`, and other placeholders are the caller's. The real engine must prepare every
statement whose names it can find, so that no refusal is an accident.
"""

import contextlib
import json
import re
import sqlite3
import subprocess

import pytest

from tests.differential.engines import SQLITE_IS_OLD
from tests.support.servers import ROOT

FILES = sorted((ROOT / "testdata/verdicts").glob("*.txt"))
NOT_PREPARED = {"unknown-column", "unknown-table", "sql-syntax", "doubtful-name"}


def sections(path):
    parts = re.split(r"^== (\w+)\n", path.read_text(), flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2]))


def cases_of(path, dialect):
    for line in sections(path)["cases"].splitlines():
        if line and not line.startswith("#"):
            only, without, with_schema, sql = re.fullmatch(r"(?:\[(.+?)\] )?(\S+) +(\S+) +\| (.+)", line).groups()
            if not only or dialect in only.split(","):
                yield without, with_schema, sql


def bound(sql, dialect):
    """The statement in the dialect's style, and for each param whether it is the tenant."""
    numbers = [int(number) for number in re.findall(r"\$(\d)", sql)]
    if dialect == "postgres" and sorted(set(numbers)) == list(range(1, len(set(numbers)) + 1)):
        return sql, [number == 1 for number in sorted(set(numbers))]
    position = iter(range(1, len(numbers) + 1))
    return re.sub(r"\$\d", lambda _: f"${next(position)}" if dialect == "postgres" else "?", sql), [
        number == 1 for number in numbers
    ]


def guardfile(statements, dialect):
    """One grant a line, from line 3."""
    lines = ["wrap verdicts {", f'database {dialect} {{ value env "DSN" }}']
    for index, statement in enumerate(statements):
        sql, tenants = bound(statement, dialect)
        first = tenants.index(True) if True in tenants else None
        params = [
            f'param "{"tenant" if i == first else f"p{i}"}" type="string"' + (' { value env "T" }' if tenant else "")
            for i, tenant in enumerate(tenants)
        ]
        lines.append(f'can edit case{index} {{ sql {{ statement ##"{sql}"##; {"; ".join(params)} }} }}')
    return "\n".join(lines) + "\n}\n"


def meets(expected, rules):
    if expected in ("ok", "doubtful-name"):
        return rules == {expected} - {"ok"}
    return expected == "-" or expected in rules


RUNS = [pytest.param(path, dialect, id=f"{path.stem}-{dialect}")
        for path in FILES for dialect in sections(path)["dialects"].split()]


@pytest.mark.parametrize("use_schema", [False, True], ids=["bare", "schema"])
@pytest.mark.parametrize("path, dialect", RUNS)
def test_verdicts(guardc, tmp_path, path, dialect, use_schema):
    cases = list(cases_of(path, dialect))
    (tmp_path / "policy.kdl").write_text("policy {\n" + sections(path)["policy"] + "}\n")
    (tmp_path / "schema.sql").write_text(sections(path)["schema"])
    (tmp_path / "cases.kdl").write_text(guardfile([sql for _, _, sql in cases], dialect))
    options = ["--policy", "policy.kdl"] + (["--schema", "schema.sql"] if use_schema else [])
    run = subprocess.run([guardc, "check", "--format", "json", *options, "cases.kdl"], cwd=tmp_path,
                         capture_output=True)
    assert run.returncode in (0, 1), run.stderr
    findings = json.loads(run.stdout)["diagnostics"]
    assert [finding for finding in findings if finding["file"] == "schema.sql"] == []
    errors = [each for each in findings if each["severity"] == "error" or each["rule"] == "doubtful-name"]
    assert all(error["file"] == "cases.kdl" and error["line"] >= 3 for error in errors), errors
    wrong = []
    for line, (without, with_schema, sql) in enumerate(cases, start=3):
        expected = with_schema if use_schema else without
        found = {error["rule"]: error["message"] for error in errors if error["line"] == line}
        if not meets(expected, found.keys()):
            wrong.append(f"{sql}\n    expected {expected}, found {found or 'ok'}")
    assert not wrong, "\n".join(wrong)


def connect(server_for, dialect, schema):
    """To a new database with this schema."""
    if dialect == "sqlite":
        connection = sqlite3.connect(":memory:")
        connection.executescript(schema)
    else:
        server = server_for(dialect)
        server.create_database("verdicts")
        server.execute(schema, "verdicts")
        connection = server.connect("verdicts")
    return contextlib.closing(connection)


def preparation_error(connection, dialect, sql, param_count=0):
    cursor = connection.cursor()
    try:
        if dialect == "sqlite":
            cursor.execute("EXPLAIN " + sql, [None] * param_count)
        elif dialect == "postgres":
            cursor.execute(f"PREPARE s AS {sql}; DEALLOCATE s")
        else:
            cursor.execute("PREPARE s FROM %s", [sql])
    except connection.Error as error:
        return error
    return None


@pytest.mark.parametrize("path, dialect", RUNS)
def test_the_engine_takes_each_case(server_for, path, dialect):
    refused = []
    with connect(server_for, dialect, sections(path)["schema"]) as connection:
        for _, with_schema, statement in cases_of(path, dialect):
            if dialect == "sqlite" and with_schema == "doubtful-name" and not SQLITE_IS_OLD:
                continue
            sql, params = bound(statement, dialect)
            error = preparation_error(connection, dialect, sql, len(params))
            if (error is None) == (with_schema in NOT_PREPARED):
                refused.append(f"{sql}\n    {error or 'was prepared'}")
    assert not refused, "\n".join(refused)
