import itertools

from tests.differential.engines import SQLITE_IS_OLD
from tests.differential.policy_property import MODES, hold_to_engine
from tests.differential.schemas import SHOP
from tests.differential.tally import LONG, batches


def test_verdicts_agree_with_the_engine(dialect, engine, compiler_for, tally):
    for statements in itertools.islice(batches(dialect, quick=3000), 10 if LONG else 1):
        hold_to_engine(engine, compiler_for(SHOP), statements, tally)
    for mode in MODES:
        tally.expect_none(f"wrong accepts {mode}")
        tally.expect_rare(f"wrong refusals {mode}", among=f"permitted {mode}")
        assert tally.counts[f"permitted {mode}"] > 0.25 * tally.counts["statements"]
    tally.expect_rare("missed unknown names", among="accepted with schema", share=0.01)
    if dialect != "sqlite" or SQLITE_IS_OLD:
        tally.expect_rare("needless doubts", among="accepted with schema")
