"""The language's rules that need the statement analysed."""

import json
import subprocess

import pytest


def rules(guardc, driver, verb, statement, params=0, sibling=""):
    declared = "".join(f"param p{i} type=string;" for i in range(params))
    text = f"""{sibling}
        wrap shop {{
            database {driver} {{ value env DSN }}
            can {verb} orders {{ sql {{ statement #"{statement}"#; {declared} }} }}
        }}"""
    run = subprocess.run([guardc, "check", "--format", "json", "-"], input=text, capture_output=True, text=True)
    return [found["rule"] for found in json.loads(run.stdout)["diagnostics"]]


@pytest.mark.parametrize("statement, expected", [
    ("SELECT id FROM orders", []),
    ("UPDATE orders SET total = 0 WHERE id = 1", ["ineffective-guard"]),
    ("WITH gone AS (DELETE FROM orders WHERE id = 1 RETURNING id) SELECT id FROM gone", ["ineffective-guard"]),
])
def test_only_a_read_may_be_cached(guardc, statement, expected):
    assert rules(guardc, "pgx", "export", statement, sibling='cache export_orders ttl="1m"') == expected


@pytest.mark.parametrize("driver, statement, params, expected", [
    ("pgx", "SELECT 'a;?' AS a /* $2 */ FROM orders WHERE note = $1 -- ? ;", 1, []),
    ("pgx", "SELECT id FROM orders WHERE tags ? $1;", 1, []),
    ("pgx", "SELECT id FROM orders WHERE tags ? 'a'", 0, ["not-portable"]),
    ("pgx", "SELECT id FROM orders; -- all", 0, ["not-portable"]),
    ("pgx", "SELECT $$;$$ AS a", 0, ["not-portable"]),
    ("sqlite", "SELECT id FROM orders WHERE a = ?1 OR b = ?1", 1, ["not-portable"]),
    ("sqlite", r"SELECT id FROM orders WHERE a LIKE ? ESCAPE '\'", 1, ["not-portable"]),
    ("sqlite", "SELECT id FROM orders WHERE a = ?", 2, ["placeholder-mismatch"]),
    ("sqlite", " ", 0, ["sql-syntax"]),
])
def test_warns_where_umbra_would_misread_a_statement(guardc, driver, statement, params, expected):
    assert rules(guardc, driver, "list", statement, params) == expected
