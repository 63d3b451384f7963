"""A CTE named like a denied table, seen through every short chain of nestings. Random statements seldom go so deep."""

import itertools

from tests.differential.generator import Statement
from tests.differential.policy_property import MODES, hold_to_engine
from tests.differential.schemas import SHOP
from tests.differential.tally import LONG

# Each takes and gives a query of the one column `name`. {n} keeps the names of nested ones apart.
SHADOWS = [
    "WITH secrets AS (SELECT 'x' AS name) SELECT name FROM ({query}) AS d",
    "WITH secrets AS (SELECT 'x' AS name), c{n} AS ({query}) SELECT name FROM c{n}",
    "WITH c{n} AS ({query}), secrets AS (SELECT 'x' AS name) SELECT name FROM c{n}",
    "WITH RECURSIVE secrets AS (SELECT 'x' AS name), c{n} AS ({query}) SELECT name FROM c{n}",
    "WITH RECURSIVE c{n} AS ({query}), secrets AS (SELECT 'x' AS name) SELECT name FROM c{n}",
    "WITH secrets AS ({query}) SELECT name FROM secrets",
    "WITH secrets AS (SELECT 'x' AS name) ({query})",
    "(WITH secrets AS (SELECT 'x' AS name) SELECT name FROM secrets) UNION ({query})",
]
NESTINGS = [
    "SELECT name FROM ({query}) AS d",
    "SELECT min(name) AS name FROM labels WHERE name IN ({query})",
    "SELECT 'y' AS name UNION ({query})",
    "WITH c{n} AS ({query}) SELECT name FROM c{n}",
    "WITH c{n} AS ({query}) SELECT a.name FROM c{n} a JOIN c{n} b ON a.name <= b.name",
    "WITH RECURSIVE c{n} AS ({query}) SELECT name FROM c{n}",
    "WITH c{n} AS (SELECT 1) SELECT name FROM ({query}) AS d",
]


def nested(chain):
    query = "SELECT name FROM secrets"
    for number, form in enumerate(chain):
        query = form.format(query=query, n=number)
    return Statement(query, refusable=True)


def test_a_cte_hides_a_denied_table_only_where_the_engine_sees_it(engine, compiler_for, tally):
    chains = [(*inner, shadow, *outer) for depth in range(4 if LONG else 3) for shadow in SHADOWS
              for inner in itertools.product(NESTINGS, repeat=depth)
              for outer in ([], [NESTINGS[4]])]
    hold_to_engine(engine, compiler_for(SHOP), list(map(nested, chains)), tally)
    for mode in MODES:
        tally.expect_none(f"wrong accepts {mode}")
        assert tally.counts[f"permitted {mode}"] > 50
