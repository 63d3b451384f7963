import contextlib

import pytest

from tests.differential.compiler import Compiler
from tests.differential.engines import ENGINES
from tests.differential.tally import Tally


@pytest.fixture(params=ENGINES)
def dialect(request):
    return request.param


@pytest.fixture
def engine(dialect, server_for):
    with contextlib.closing(ENGINES[dialect](None if dialect == "sqlite" else server_for(dialect))) as opened:
        yield opened


@pytest.fixture
def compiler_for(guardc, tmp_path, dialect):
    return lambda schema: Compiler(guardc, tmp_path, dialect, schema)


@pytest.fixture
def tally(request):
    """Its figures show under `pytest -s`."""
    made = Tally()
    yield made
    print(f"\n{request.node.name}: {made}")
