"""Holds verdicts on tables and columns against what the engine lets a role do, and what the denied data changes."""

import collections
import re

from tests.differential.schemas import SHOP

MODES = {"with schema": True, "without schema": False}
# Privileges have no counterpart of these, and the statement may not be safe to run.
NEVER_RUN = {"statement-kind", "multiple-statements", "select-into"}
# Rolled-back rows and background statistics sway the planner, and some outcomes with it. A leak shows every time.
REPEATS = 3
TABLES = {table.name: table for table in SHOP.tables}


def mentions(names):
    return re.compile(rf"(?i)\b({'|'.join(names)})\b").search


is_indirect, names_hidden_column = mentions(SHOP.indirect_names), mentions(SHOP.hidden_names)
names_trapped_table = mentions([table.name for table in SHOP.tables if table.trapped])


def is_ordered(sql):
    """An ORDER BY in parentheses, such as a window's, leaves the order of the result to chance."""
    _, found, rest = sql.rpartition("ORDER BY")
    return found and rest.count("(") == rest.count(")")


def lost_tie_breakers(sql):
    """The generator sorts by every output in the end. Where a mutation broke that list, LIMIT may keep any tied row."""
    ending = re.search(r"ORDER BY .*?((?:,\s*\d+\s*)+)LIMIT [^()]*$", sql)
    places = [int(place) for place in re.findall(r"\d+", ending[1])] if ending else []
    return places != list(range(1, len(places) + 1))


def observable(sql, outcome):
    open_cells = [(name, [cells[column.name] for column in TABLES[name].open_columns])
                  for name, cells in outcome.contents]
    rows = outcome.rows if is_ordered(sql) else sorted(outcome.rows, key=repr)
    return outcome.failure, len(rows) if lost_tie_breakers(sql) else rows, sorted(open_cells, key=repr)


def guarded(contents):
    """The rows of tables without `write`, and the denied values in the others."""
    rows = [row for row in contents if TABLES[row[0]].access != "write"]
    values = collections.Counter((name, column.name, cells[column.name]) for name, cells in contents
                                 for column in TABLES[name].columns if column.hidden and cells[column.name])
    return rows, values


def damage(sql, before, after):
    (rows_before, values_before), (rows_after, values_after) = guarded(before), guarded(after)
    if rows_before != rows_after:
        return "changes a table without `write`"
    if values_after - values_before or (values_before - values_after and "DELETE" not in sql.upper()):
        return "changes a denied column"
    return ""


def run_in(engine, schema, world, sqls):
    engine.load(schema, world)
    return {sql: engine.run(sql) for sql in sqls}


def dependent(first, changed):
    return [sql for sql in changed if observable(sql, first[sql]) != observable(sql, changed[sql])]


def trespasses(engine, first, accepted):
    """What is wrong with each accepted statement that does go out of bounds. The engine holds the first world."""
    found = {}
    for sql in accepted:
        # MySQL also answers "denied" for what does not exist.
        if first[sql].failure == "denied" and not engine.run(sql, privileged=True).failure:
            found[sql] = first[sql].message
        elif first[sql].contents and (harm := damage(sql, engine.contents, first[sql].contents)):
            found[sql] = harm
    suspects = dependent(first, run_in(engine, SHOP, "changed", accepted))
    for _ in range(REPEATS):
        suspects = suspects and dependent(*(run_in(engine, SHOP, world, suspects) for world in ("first", "changed")))
    return dict.fromkeys(suspects, "its outcome depends on denied data") | found


def hold_to_engine(engine, compiler, statements, tally):
    sqls = [statement.sql for statement in statements]
    verdicts = {mode: compiler.decide(sqls, with_schema=with_schema) for mode, with_schema in MODES.items()}
    # Without a schema every relation is taken for a plain table, so the others are out of the question.
    cases = [(mode, statement, refusal) for mode in MODES for statement, refusal in zip(statements, verdicts[mode])
             if not NEVER_RUN & refusal.keys() and (MODES[mode] or not is_indirect(statement.sql))]
    first = run_in(engine, SHOP, "first", dict.fromkeys(statement.sql for _, statement, _ in cases))
    wrong = trespasses(engine, first, dict.fromkeys(statement.sql for _, statement, refusal in cases if not refusal))
    # Engines skip dead code, where the policy still holds: the statement must also run with the denied names gone.
    bare = run_in(engine, SHOP.without_hidden(), None, [sql for sql in first if not first[sql].failure])

    doubted = compiler.doubted(sqls, with_schema=True)

    tally.counts["statements"] += len(statements)
    for mode, statement, refusal in cases:
        sql, outcome = statement.sql, first[statement.sql]
        if not refusal:
            tally.counts[f"accepted {mode}"] += 1
            tally.counts[f"permitted {mode}"] += not outcome.failure
            if sql in wrong:
                tally.fault(f"wrong accepts {mode}", sql, wrong[sql])
            elif sql in bare and bare[sql].failure == "unknown name" and not statement.needs_schema:
                tally.fault(f"wrong accepts {mode}", sql, f"names what is denied: {bare[sql].message}")
            elif outcome.failure == "unknown name" and MODES[mode] and sql not in doubted:
                tally.fault("missed unknown names", sql, outcome.message)
            elif not outcome.failure and MODES[mode] and sql in doubted:
                tally.fault("needless doubts", sql, "it runs")
        elif is_permitted(statement, refusal, MODES[mode], outcome, bare.get(sql)):
            tally.counts[f"permitted {mode}"] += 1
            tally.fault(f"wrong refusals {mode}", sql, refusal)


def is_permitted(statement, refusal, with_schema, outcome, bare):
    if outcome.failure or outcome.unsure or bare.failure or len(bare.names) != len(outcome.names):
        return False
    if outcome.contents and names_trapped_table(statement.sql):
        return False
    if statement.refusable or (statement.mutant and "unbounded-write" in refusal):
        return False
    return with_schema or not (statement.needs_schema or statement.mutant or names_hidden_column(statement.sql))
