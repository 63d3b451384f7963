"""The engine groups operators, joins and set operations as our tree does: both spellings give the same rows."""

import collections
import random
import subprocess

import pytest

from tests.differential.tally import LONG, SEED

INFIX = "AND AND AND OR OR = = = <> < >= + - * % & | << LIKE".split() + ["NOT LIKE"]
POSTFIX = ["IS NULL", "IS NOT NULL", "IS TRUE", "IS NOT FALSE", "IN (1, 2)", "NOT IN (0)", "IN (SELECT 1)"]
SQLITE = {"infix": ["==", "||", "IS", "IS NOT", "IS DISTINCT FROM", "GLOB", "LIKE 1 ESCAPE"],
          "prefix": ["NOT", "NOT", "-", "+", "~"], "postfix": ["ISNULL", "NOT NULL", "COLLATE nocase"]}
MYSQL = {"infix": ["XOR", "XOR", "&&", "||", "<=>", "^", "DIV", "REGEXP", "SOUNDS LIKE"],
         "prefix": ["NOT", "NOT", "NOT", "!", "-", "~", "BINARY", "INTERVAL 1 DAY +"],
         "postfix": ["IS UNKNOWN", "= ANY (SELECT 1)", "< ALL (SELECT 2)", "+ INTERVAL 1 DAY"]}
JOINS = ["JOIN", "JOIN", "CROSS JOIN", "LEFT JOIN", "RIGHT JOIN", "NATURAL JOIN", "NATURAL LEFT JOIN", ","]


def expression(rng, forms, size):
    if size == 0:
        return rng.choice("abc012")
    left = rng.randrange(size)
    first, rest = expression(rng, forms, left), expression(rng, forms, size - 1 - left)
    return rng.choice([
        *[f"{first} {rng.choice(INFIX + forms['infix'])} {rest}"] * 6,
        f"{first} {rng.choice(['BETWEEN', 'NOT BETWEEN'])} {rest} AND {rng.choice('abc')}",
        f"{first} BETWEEN {rng.choice('abc')} AND {rest}",
        *[f"{rng.choice(forms['prefix'])} {first}"] * 2,
        *[f"{first} {rng.choice(POSTFIX + forms['postfix'])}"] * 2,
    ])


def joins(rng, dialect):
    names = [f"j{number}" for number in range(rng.randint(3, 4))]
    sql = names[0]
    for count, name in enumerate(names[1:], 2):
        sql += f" {rng.choice(JOINS + ['FULL JOIN' if dialect == 'sqlite' else 'STRAIGHT_JOIN'])} {name}"
        for _ in range(rng.choice([0, 1, 1, 2])):
            sql += " ON {}.n = {}.n".format(*rng.sample(names[max(0, count - 3):count], 2))
    return f"SELECT {', '.join(f'{name}.n' for name in names)} FROM {sql}"


def set_operations(rng):
    tables = [f"SELECT n FROM j{rng.randrange(4)}" for _ in range(4)]
    return tables[0] + "".join(f" {rng.choice(['UNION', 'INTERSECT', 'EXCEPT'])} {table}" for table in tables[1:])


def outcome(oracle, sql):
    try:
        return collections.Counter(oracle.rows(sql))
    except oracle.engine.error:
        return None


@pytest.mark.parametrize("dialect", ["sqlite", "mysql", "mariadb"])
def test_explicit_grouping_changes_no_result(dialect, oracle, guardc, tally):
    values = "(SELECT 0 AS n UNION SELECT 1 UNION SELECT 2 UNION SELECT NULL)"
    oracle.rows(f"CREATE TABLE truths AS SELECT x.n AS a, y.n AS b, z.n AS c FROM {values} x, {values} y, {values} z")
    for number, rows in enumerate(["(1), (2), (3)", "(2), (3), (4)", "(1), (3), (5)", "(3), (4), (5), (6)"]):
        oracle.rows(f"CREATE TABLE j{number} (n int)")
        oracle.rows(f"INSERT INTO j{number} VALUES {rows}")

    rng, forms, scale = random.Random(SEED), SQLITE if dialect == "sqlite" else MYSQL, 1000 if LONG else 10
    statements = [f"SELECT a, b, c, {expression(rng, forms, rng.randint(2, 6))} FROM truths" for _ in range(60 * scale)]
    statements += [joins(rng, dialect) for _ in range(38 * scale)] + [set_operations(rng) for _ in range(2 * scale)]
    restated = subprocess.run([guardc.parent / "tests/descent/restate", dialect], input="\n".join(statements) + "\n",
                              text=True, capture_output=True, check=True).stdout.splitlines()
    for sql, explicit in zip(statements, restated, strict=True):
        rows = outcome(oracle, sql)
        if rows is None:
            continue
        tally.counts["run by the engine"] += 1
        if not explicit:
            tally.fault("wrong refusals", sql, "")
        elif outcome(oracle, explicit) != rows:
            tally.fault("different readings", sql, explicit)
    assert tally.counts["run by the engine"] > len(statements) / 3
    tally.expect_none("different readings")
    tally.expect_none("wrong refusals")
