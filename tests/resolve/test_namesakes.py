"""Whether a harmless namesake hides a denied column or table, by the word of each engine.

Each line of testdata/namesakes is a template, in which `#` defines the namesake and `@` uses its name. A statement
reaches the denied thing if the engine prepares it only while that exists, and `guardc` must then refuse it.
"""

import json
import subprocess

import pytest

from tests.resolve.test_verdicts import connect, guardfile, preparation_error
from tests.support.servers import ROOT

TABLES = "CREATE TABLE p (id int PRIMARY KEY, k int); CREATE TABLE q (k int, w int);"
WITH_DENIED = TABLES + "CREATE TABLE e (id int, ssn int); CREATE TABLE secrets (id int);"
WITHOUT_DENIED = TABLES + "CREATE TABLE e (id int);"
POLICY = 'policy { table p write; table secrets none; deny-column "e.ssn"; }'

COLUMN_USES = ["ssn", "ssn + 0", "(ssn)", "d.ssn", "max(ssn)", "sum(ssn) OVER ()", "(SELECT ssn)", "(SELECT d.ssn)",
               "(SELECT max(ssn))", "(SELECT max(k + ssn) FROM q)", "(SELECT 1 FROM q WHERE ssn = 1)"]
TABLE_USES = ["(SELECT id FROM secrets)", "(SELECT id FROM SECRETS)", "(SELECT id FROM (SELECT id FROM secrets) s)"]


def filled(file, namesake, uses):
    templates = (ROOT / "testdata/namesakes" / file).read_text().splitlines()
    return sorted({template.replace("#", namesake).replace("@", use) for template in templates for use in uses})


STATEMENTS = [
    f"SELECT id FROM e d WHERE EXISTS ({query})"
    for query in filled("columns.txt", "(SELECT 1 AS ssn, 2 AS k) d", COLUMN_USES)
] + filled("tables.txt", "secrets AS (SELECT 1 AS id)", TABLE_USES)


def prepared(server_for, dialect, schema):
    with connect(server_for, dialect, schema) as connection:
        return {sql for sql in STATEMENTS if preparation_error(connection, dialect, sql) is None}


@pytest.mark.parametrize("dialect", ["postgres", "sqlite", "mysql", "mariadb"])
def test_what_reaches_past_a_namesake_is_refused(guardc, server_for, tmp_path, dialect):
    reaching = sorted(prepared(server_for, dialect, WITH_DENIED) - prepared(server_for, dialect, WITHOUT_DENIED))
    assert len(reaching) > 20
    (tmp_path / "policy.kdl").write_text(POLICY)
    (tmp_path / "schema.sql").write_text(WITH_DENIED)
    (tmp_path / "cases.kdl").write_text(guardfile(reaching, dialect))
    for options in ([], ["--schema", "schema.sql"]):
        run = subprocess.run([guardc, "check", "--format", "json", "--policy", "policy.kdl", *options, "cases.kdl"],
                             cwd=tmp_path, capture_output=True)
        findings = json.loads(run.stdout)["diagnostics"]
        refused = {finding["line"] for finding in findings if finding["severity"] == "error"}
        accepted = [sql for line, sql in enumerate(reaching, start=3) if line not in refused]
        assert not accepted, "\n".join(accepted)
