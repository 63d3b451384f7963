from tests.differential.policy_property import MODES
from tests.differential.schemas import TENANTS
from tests.differential.scope_property import hold_to_engine
from tests.differential.tally import LONG, batches


def test_scoped_statements_keep_to_their_tenant(dialect, engine, compiler_for, tally):
    for statements in batches(dialect, quick=2500, schema=TENANTS, mutants=0.15):
        hold_to_engine(engine, compiler_for(TENANTS), statements, tally)
        assert tally.counts["passed with schema"] > 0.15 * tally.counts["statements"]
        assert tally.counts["writes passed with schema"] > 0.03 * tally.counts["statements"]
        if not LONG or tally.counts["passed with schema"] >= 20_000:
            break
    for mode in MODES:
        tally.expect_none(f"leaks {mode}")
