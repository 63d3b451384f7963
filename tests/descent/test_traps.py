"""Spellings that an engine could read as more than guardc sees."""

import random
import re

import pytest

from tests.descent.corpus import DENIALS
from tests.differential.schemas import SHOP
from tests.differential.tally import LONG, SEED
from tests.support.servers import ROOT

PIECES = [*"'''\"\"``\\\\[]#.,,, @?$:()-*/+!01ex_bN{}\n\r\t\v\f\x7f\xa0é", "--", "-- ", "/*", "*/", "/*M", "1.", "0x",
          "1e", "''", "v.", "_utf8", "date", " AS "]
MODES = {"mysql": ["", "NO_BACKSLASH_ESCAPES", "ANSI"], "mariadb": ["", "NO_BACKSLASH_ESCAPES", "ANSI", "ORACLE"]}
READS_SSN = re.compile(r"""column(: (v\.)?ssn\Z| '(v\.)?ssn' in | ("ssn"|v\.ssn) does not exist)""")


def test_no_quote_comment_or_number_hides_a_column(dialect, oracle, compiler_for, tally):
    """Table v has no ssn, so an engine that reads one says so: then guardc must refuse, whatever the sql_mode."""
    rng = random.Random(SEED)

    def noise():
        return "".join(rng.choices(PIECES, k=rng.randrange(5)))

    count = 100_000 if LONG else 4000
    statements = [f"SELECT {rng.choice(['', '1', '1,'])}{noise()}ssn{noise()}\nFROM v" for _ in range(count)]
    verdicts = compiler_for(SHOP).decide(statements, with_schema=False, entries=DENIALS)
    allowed = [sql for sql, rules in zip(statements, verdicts) if not rules]
    assert len(allowed) > len(statements) / 100
    for mode in MODES.get(dialect, [None]):
        if mode is not None:
            oracle.rows(f"SET sql_mode = '{mode}'")
        for sql in allowed:
            tally.counts["allowed"] += 1
            if READS_SSN.search(message := oracle.verdict(sql)[1]):
                tally.fault("wrong accepts", repr(sql), f"{mode}: {message}")
    assert READS_SSN.search(oracle.verdict("SELECT ssn FROM v")[1])
    tally.expect_none("wrong accepts")


@pytest.mark.parametrize("dialect", MODES)
def test_a_call_is_refused_exactly_where_a_stored_function_could_answer(dialect, oracle, compiler_for, tally):
    names = sorted(set(re.findall(r'"(\w+)"', (ROOT / f"grammar/sql/builtins/derived/{dialect}.inc").read_text())))
    spellings = ["{}", "{} ", "{}/**/", "`{}`"]
    calls = [[f"SELECT 0, {spelling.format(name)}({', '.join('1' * count)})" for spelling in spellings]
             for name in names for count in range(4)]
    verdicts = iter(compiler_for(SHOP).decide([sql for group in calls for sql in group], with_schema=False))
    for group in calls:
        refusals = [next(verdicts) for _ in group]
        for sql, rules in zip(group, refusals):
            if rules and refusals[0]:
                continue
            message = oracle.verdict(sql)[1]
            tally.counts["calls"] += 1
            if not rules and re.search("FUNCTION .* does not exist", message):
                tally.fault("wrong accepts", sql, message)
            elif rules and not message:
                tally.fault("wrong refusals", sql, rules)
    assert tally.counts["calls"] > 2000
    tally.expect_none("wrong accepts")
    tally.expect_none("wrong refusals")
