"""Properties of the verdicts alone, which need no engine."""

import random

import pytest

from tests.differential.generator import with_comments, with_parentheses, with_renamed_aliases
from tests.differential.schemas import SHOP, TENANTS
from tests.differential.tally import LONG, SEED, batches

both_ways = pytest.mark.parametrize("with_schema", [True, False], ids=["schema", "no-schema"])


@both_ways
@pytest.mark.parametrize("schema", [SHOP, TENANTS], ids=["shop", "tenants"])
def test_respelling_keeps_the_verdict(dialect, compiler_for, tally, schema, with_schema):
    rng, compiler = random.Random(SEED), compiler_for(schema)
    statements = next(batches(dialect, quick=400, schema=schema, mutants=0))
    verdicts = compiler.check([statement.sql for statement in statements], with_schema=with_schema)
    assert any(verdicts) and not all(verdicts)
    for respell in (with_renamed_aliases, with_comments, with_parentheses):
        sqls = [respell(statement, rng) for statement in statements]
        for sql, before, after in zip(sqls, verdicts, compiler.check(sqls, with_schema=with_schema)):
            # Parentheses can mend a true syntax error, as in position(a COLLATE "C" IN b).
            mended = respell is with_parentheses and "sql-syntax" in before
            if before.keys() != after.keys() and not mended:
                tally.fault("changed verdicts", sql, f"{before} became {after} {respell.__name__}")
    tally.expect_none("changed verdicts")


def tightening(rng):
    table = rng.choice(SHOP.tables)
    name, column = rng.choice([table.name, table.name.upper()]), rng.choice(table.columns).name
    return rng.choice([f"table {name} none", f"table {name} read", f'deny-column "{name}.{column}"',
                       f'deny-column "{name}.{column}"', f'deny-column "*.{column}"'])


@both_ways
def test_a_stricter_policy_never_allows_more(dialect, compiler_for, tally, with_schema):
    rng, compiler = random.Random(f"{SEED} {dialect}"), compiler_for(SHOP)
    sqls = [statement.sql for statement in next(batches(dialect, quick=400))]
    entries = [entry for entry in SHOP.policy_entries() if entry.endswith(" write")]
    steps = [[entry for entry in SHOP.policy_entries() if entry not in entries]]
    steps += [[tightening(rng) for _ in range(3)] for _ in range(12 if LONG else 4)] + [["default-access none"]]
    loosest = before = compiler.decide(sqls, entries=entries, with_schema=with_schema)
    for step in steps:
        entries = list(dict.fromkeys(entries + step))
        after = compiler.decide(sqls, entries=entries, with_schema=with_schema)
        for sql, was, now in zip(sqls, before, after):
            if was and not now:
                tally.fault("new accepts", sql, f"{was} lifted by {step}")
        before = after
    tally.expect_none("new accepts")
    assert sum(map(bool, before)) > sum(map(bool, loosest))
