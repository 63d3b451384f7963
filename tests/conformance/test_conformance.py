import pytest

from tests.conformance.conformance import CASES, SUITES, verdicts


@pytest.mark.parametrize("suite", SUITES)
def test_every_case_gets_its_verdict(guardc, suite):
    judged = dict(verdicts(guardc, CASES, suite))
    assert judged
    assert {case: fault for case, fault in judged.items() if fault} == {}
