import pytest

from tests.runtime.harness import ENGINES, Database


@pytest.fixture(params=ENGINES)
def engine(request):
    """Parametrize `engine` to narrow a test to some engines."""
    return request.param


@pytest.fixture
def db(engine, server_for, tmp_path, guardc, guardrun):
    return Database(engine, None if engine == "sqlite" else server_for(engine), tmp_path, (guardc, guardrun))


@pytest.fixture
def shop(db):
    db.create(
        "CREATE TABLE orders (id SERIAL_KEY, customer VARCHAR(50) NOT NULL, total INT NOT NULL DEFAULT 0,"
        " code VARCHAR(50), CONSTRAINT one_code UNIQUE (code), CONSTRAINT not_negative CHECK (total >= 0));",
        "INSERT INTO orders (customer, total, code) VALUES"
        " ('ada', 10, 'a'), ('ada', 20, 'b'), ('ada', 30, 'c'), ('bob', 40, 'd');",
    )
    return db
