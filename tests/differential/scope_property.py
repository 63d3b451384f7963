"""Holds verdicts on `scope` against what the other tenant's rows change, and what is changed in them."""

from tests.differential.compiler import PARAM
from tests.differential.engines import WRITE
from tests.differential.model import OTHER_TENANT, OUR_TENANT
from tests.differential.policy_property import MODES, REPEATS, mentions
from tests.differential.schemas import TENANTS

TENANT_COLUMNS = {table.name: column.name for table in TENANTS.tables for column in table.columns
                  if table.scoped and column.tenant}
is_indirect = mentions(TENANTS.indirect_names)


def rows_of(contents, ours):
    return [(name, cells) for name, cells in contents
            if (name not in TENANT_COLUMNS or cells[TENANT_COLUMNS[name]] == OUR_TENANT) == ours]


def run_in(engine, world, sqls):
    engine.load(TENANTS, world)
    return {sql: engine.run(PARAM.sub(lambda use: OUR_TENANT if use[1] == "tenant" else OTHER_TENANT, sql))
            for sql in sqls}


def observable(outcome):
    return sorted(map(repr, outcome.rows)), rows_of(outcome.contents, ours=True)


def dependent(engine, first):
    # A key that tenants share tells a write that it is taken, whatever guards it. So writes keep the other's keys.
    second = run_in(engine, "changed", filter(WRITE.search, first))
    second |= run_in(engine, "alone", [sql for sql in first if sql not in second])
    return [sql for sql in first if not second[sql].failure and observable(first[sql]) != observable(second[sql])]


def hold_to_engine(engine, compiler, statements, tally):
    sqls = [statement.sql for statement in statements]
    accepted = {mode: [sql for sql, refusal in zip(sqls, compiler.check(sqls, with_schema=with_schema))
                       if not refusal and (with_schema or not is_indirect(sql))]
                for mode, with_schema in MODES.items()}
    first = run_in(engine, "first", dict.fromkeys(sql for mode in MODES for sql in accepted[mode]))
    first = {sql: outcome for sql, outcome in first.items() if not outcome.failure}
    theirs = rows_of(engine.contents, ours=False)
    suspects = dependent(engine, first)
    for _ in range(REPEATS):
        suspects = suspects and dependent(engine, run_in(engine, "first", suspects))

    tally.counts["statements"] += len(statements)
    for mode in MODES:
        for sql in filter(first.get, accepted[mode]):
            tally.counts[f"passed {mode}"] += bool(PARAM.search(sql))
            tally.counts[f"writes passed {mode}"] += bool(PARAM.search(sql) and first[sql].contents)
            if first[sql].contents and rows_of(first[sql].contents, ours=False) != theirs:
                tally.fault(f"leaks {mode}", sql, "changes or adds a row of another tenant")
            elif sql in suspects:
                tally.fault(f"leaks {mode}", sql, "its outcome depends on another tenant's rows")
