import itertools

from tests.differential.result_property import hold_to_engine
from tests.differential.schemas import SHOP
from tests.differential.tally import LONG, batches


def test_inferred_results_agree_with_the_engine(dialect, engine, compiler_for, tally):
    for statements in itertools.islice(batches(dialect, quick=1500, mutants=0.1), 3 if LONG else 1):
        hold_to_engine(engine, compiler_for(SHOP), statements, tally)
    tally.expect_none("wrong types")
    tally.expect_none("wrong nullability")
    # MySQL can swap the names of two outputs of one column, and nested joins reorder a `*` in ways of their own.
    tally.expect_rare("wrong names", among="columns with schema", share=0.002)
    # SQLite enforces few of its declared types.
    least_share = 0.1 if dialect == "sqlite" else 0.6
    assert tally.counts["typed with schema"] > least_share * tally.counts["columns with schema"]
