"""The engine prepares a statement exactly when guardc parses it, errors of meaning and deliberate refusals aside."""

import itertools
import random
import re

from tests.descent.corpus import DENIALS, NAME_PLACES, corpus, lines, mutant
from tests.differential.generator import generate
from tests.differential.schemas import SHOP
from tests.differential.tally import LONG, SEED

DELIBERATE = {"unsupported-construct", "placeholder-mismatch", "statement-kind", "multiple-statements"}
COLUMN_COUNT = re.compile(r"error\[sql-syntax\]: .* has \d+ columns?, but")


def counts_columns(sql, compiler):
    """Whether the refusal is for rows of the wrong width, which an engine finds only once it knows every name."""
    output = compiler.run("decide", "--dialect", compiler.dialect, stdin=sql, with_schema=False, entries=[])
    return COLUMN_COUNT.search(output)


def compare(statements, oracle, compiler, tally):
    for sql, rules in zip(statements, compiler.decide(statements, with_schema=False, entries=[])):
        verdict, message = oracle.verdict(sql)
        tally.counts["statements"] += 1
        tally.counts[f"engine: {verdict}"] += 1
        if verdict == "parsed" and "sql-syntax" in rules and not counts_columns(sql, compiler):
            tally.fault("wrong refusals", sql, rules["sql-syntax"])
        elif verdict == "syntax" and not rules.keys() & {"sql-syntax", *DELIBERATE}:
            tally.fault("missed syntax errors", sql, message)


def test_every_production_and_every_past_disagreement(dialect, oracle, compiler_for, tally):
    compare(corpus(dialect) + lines("disagreements"), oracle, compiler_for(SHOP), tally)
    tally.expect_none("wrong refusals")
    tally.expect_none("missed syntax errors")


def test_every_keyword_in_every_place_for_a_name(oracle, compiler_for, tally):
    statements = [place.replace("{}", word) for word in oracle.keywords() for place in NAME_PLACES]
    assert len(statements) > 2000
    compare(statements if LONG else random.Random(SEED).sample(statements, 2000), oracle, compiler_for(SHOP), tally)
    tally.expect_none("wrong refusals")
    tally.expect_none("missed syntax errors")


def test_generated_and_mutated_statements(dialect, oracle, compiler_for, tally):
    half = 50_000 if LONG else 1000
    rng, seeds = random.Random(SEED), corpus(dialect)
    statements = [each.sql for each in itertools.islice(generate(dialect, SEED, mutants=0.7), half)]
    compare(statements + [mutant(rng, seeds) for _ in range(half)], oracle, compiler_for(SHOP), tally)
    assert min(tally.counts["engine: parsed"], tally.counts["engine: syntax"]) > half / 4
    tally.expect_rare("wrong refusals", among="engine: parsed")
    tally.expect_rare("missed syntax errors", among="engine: syntax")


def test_no_production_loses_a_name(dialect, compiler_for):
    """Each column and table of the corpus in turn becomes a denied one."""
    denied = {**dict.fromkeys("abcdes", "ssn"), **dict.fromkeys("uv", "secrets")}
    names = re.compile(r"(?<![\w'$@{])[abcdesuv](?![\w'(])")
    statements = [sql[:found.start()] + denied[found[0]] + sql[found.end():]
                  for sql in corpus(dialect) for found in names.finditer(sql)]
    verdicts = compiler_for(SHOP).decide(statements, with_schema=False, entries=DENIALS)
    noticed = {"denied-column", "denied-table", "unknown-table", "sql-syntax", "unsupported-construct"}
    assert sum("denied-column" in rules for rules in verdicts) > 150
    lost = [sql for sql, rules in zip(statements, verdicts) if not rules.keys() & noticed]
    assert not lost, "\n".join(lost)
