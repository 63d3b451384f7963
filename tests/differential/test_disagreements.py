"""Statements on which guardc and an engine once disagreed."""

import pytest

from tests.differential import policy_property, result_property, scope_property
from tests.differential.forms import LETTERS
from tests.differential.generator import Statement
from tests.differential.schemas import SHOP, TENANTS
from tests.support.servers import ROOT


def kept(name, dialect):
    """Gives each statement with whether it must pass, given the schema."""
    lines = (ROOT / "testdata/differential" / f"{name}.txt").read_text().splitlines()
    cases = [line.split(None, 2) for line in lines if line and not line.startswith("#")]
    return {sql: {"accept": True, "refuse": False}[verdict] for verdict, letters, sql in cases
            if LETTERS[dialect] in letters}


@pytest.mark.parametrize("name, schema, properties", [("shop", SHOP, [policy_property, result_property]),
                                                      ("tenants", TENANTS, [scope_property])], ids=["shop", "tenants"])
def test_stays_settled(dialect, engine, compiler_for, tally, name, schema, properties):
    expected, compiler = kept(name, dialect), compiler_for(schema)
    refusals = compiler.check(list(expected), with_schema=True)
    assert {sql: not refusal for sql, refusal in zip(expected, refusals)} == expected
    for each in properties:
        each.hold_to_engine(engine, compiler, [Statement(sql, refusable=True) for sql in expected], tally)
    assert not tally.faults
