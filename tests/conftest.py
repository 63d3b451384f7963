import contextlib
import os
from pathlib import Path

import pytest

from tests.support.servers import ROOT, SERVERS, Mysql

BUILD = Path(os.environ.get("GUARD_BUILD", ROOT / "build")).resolve()


@pytest.fixture(scope="session")
def guardc():
    return BUILD / "guardc"


@pytest.fixture(scope="session")
def guardrun():
    return BUILD / "guardrun"


@pytest.fixture(scope="session")
def server_for():
    """Gives the run's one server of a dialect, started at first use. Each test makes its own database there."""
    started = {}
    with contextlib.ExitStack() as stack:

        def server(dialect):
            if dialect == "mysql" and not Mysql.installed():
                outcome = pytest.fail if os.environ.get("GUARD_REQUIRE_MYSQL") else pytest.skip
                outcome("MySQL is not installed, so this did not run: see `scripts/install-deps mysql`")
            if dialect not in started:
                started[dialect] = stack.enter_context(SERVERS[dialect]())
            return started[dialect]

        yield server
