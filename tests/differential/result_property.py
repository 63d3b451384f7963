"""Holds the inferred names, types and nullability of results against what the engine returns."""

import re

from tests.differential.policy_property import MODES, run_in
from tests.differential.schemas import SHOP


def disagreements(dialect, column, name, kinds, values):
    # The others answer with a name's case as declared or as written, depending on the plan.
    spelling = str if dialect == "postgres" else str.lower
    # SQLite numbers the repeated names of a join in parentheses.
    name = re.sub(r":\d+$", "", name) if dialect == "sqlite" else name
    # MySQL mixes signed and unsigned integers into a whole decimal, whose digits an integer's JSON schema allows.
    if dialect in ("mysql", "mariadb") and column["type"] == "integer" and "." not in "".join(map(str, values)):
        kinds = kinds - {"decimal"}
    if column["name"] and spelling(column["name"]) != spelling(name):
        yield "wrong names", f"{column['name']} is {name}"
    if column["type"] != "any" and not column["array"] and kinds - {column["type"]}:
        yield "wrong types", f"{name} is not {column['type']} but {kinds}"
    if not column["nullable"] and None in values:
        yield "wrong nullability", f"{name} is NULL"


def hold_to_engine(engine, compiler, statements, tally):
    sqls = [statement.sql for statement in statements]
    outcomes = {}
    for mode, with_schema in MODES.items():
        accepted = [sql for sql, refusal in zip(sqls, compiler.check(sqls, with_schema=with_schema)) if not refusal]
        outcomes |= run_in(engine, SHOP, "first", [sql for sql in accepted if sql not in outcomes])
        accepted = [sql for sql in accepted if outcomes[sql].names]
        for sql, tool in zip(accepted, compiler.results(accepted, with_schema=with_schema)):
            outcome, columns = outcomes[sql], tool["result"]
            if not tool["result_complete"]:
                continue
            if len(columns) != len(outcome.names):
                tally.fault("wrong names", sql, f"{len(columns)} columns {mode} are {outcome.names}")
                continue
            for at, column in enumerate(columns):
                tally.counts[f"columns {mode}"] += 1
                tally.counts[f"typed {mode}"] += column["type"] != "any"
                returned = outcome.names[at], outcome.kinds[at], [row[at] for row in outcome.rows]
                for kind, detail in disagreements(engine.dialect, column, *returned):
                    tally.fault(kind, sql, f"{detail} {mode}")
