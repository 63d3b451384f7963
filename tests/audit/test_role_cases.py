"""Every accepted conformance case runs under its own role. GUARD_ALL_CASES=1 also revokes in all, not in a sample."""

import os

import pytest

from tests.audit.roles import Database
from tests.conformance.conformance import CASES, rows

# Privileges on what the statement names, which the engine happens not to check.
STAR_IN_EXISTS = {"exists-star": [f"SELECT ({column}) order_items"
                                  for column in ("comment", "id", "price", "product_id", "quantity")]}
UNUSED_CTE = {"cte-named-like-target": ["SELECT (id) public.users"]}
UNCHECKED = {"postgres": UNUSED_CTE, "mysql": STAR_IN_EXISTS, "mariadb": STAR_IN_EXISTS}


@pytest.mark.parametrize("dialect", UNCHECKED)
def test_cases_run_under_their_role_and_need_all_of_it(server_for, folder, dialect):
    database = Database(server_for(dialect), folder, (CASES / f"{dialect}.sql").read_text())
    accepted = [case for case in rows(CASES / f"{dialect}.jsonl") if case["with_schema"] == "accept"]
    step = 1 if os.environ.get("GUARD_ALL_CASES") else 5
    faults = {case["id"]: database.faults(case["sql"], case["params"], ["--policy", CASES / "policy.kdl"],
                                          check_least=at % step == 0 or case["id"] in UNCHECKED[dialect])
              for at, case in enumerate(accepted)}
    assert len(faults) > 100
    assert {case: found for case, found in faults.items() if found} == UNCHECKED[dialect]
