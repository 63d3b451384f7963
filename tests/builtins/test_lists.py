"""Holds the lists of built-ins to the real engines."""

import contextlib

import pytest

from tests.builtins import lists
from tests.differential.engines import ENGINES
from tests.differential.schemas import SHOP

MYSQL_FAMILY = ["mysql", "mariadb"]
# SQL for a value, and its kind.
SAMPLES = {
    "sqlite": {"2": "integer", "0.5": "float", "''": "text", "'2024-01-31'": "text", "x'4142'": "bytes"},
    "mysql": {"2": "integer", "0.5": "decimal", "1e0": "float", "'$'": "text", "'2024-01-31 10:00:00'": "text",
              "x'4142'": "bytes", "TIMESTAMP '2024-01-31 10:00:00'": "timestamp", "DATE '2024-01-31'": "date",
              "TIME '10:00:00'": "time", "json_array(1)": "any", "point(2, 2)": "any"},
}


@pytest.fixture
def engine(dialect, server_for):
    with contextlib.closing(ENGINES[dialect](None if dialect == "sqlite" else server_for(dialect))) as opened:
        opened.load(SHOP, "first")
        yield opened


def column_of(engine, sql):
    outcome = engine.run(sql, privileged=True)
    assert not outcome.failure, outcome.message
    return [row[0] for row in outcome.rows]


def listed(dialect):
    return {*lists.names(dialect, "described"), *lists.names(dialect, "dangerous")}


@pytest.mark.parametrize("dialect", ENGINES)
def test_tables_are_sorted_and_follow_the_review(dialect):
    for table in lists.tables(dialect):
        rows = lists.extension_members() if table == "extension_members" else lists.names(dialect, table)
        assert rows == sorted(set(rows)), table
    kin = MYSQL_FAMILY if dialect in MYSQL_FAMILY else [dialect]
    assert {name for each in kin for name in lists.harmless(each)} == lists.reviewed_as_harmless(dialect)


@pytest.mark.parametrize("dialect, table, query", [
    ("postgres", None, "SELECT lower(proname) FROM pg_proc WHERE pronamespace = 'pg_catalog'::regnamespace"),
    ("postgres", "operators", "SELECT oprname FROM pg_operator"),
    ("postgres", "catalogs", "SELECT table_name FROM information_schema.tables WHERE table_schema = 'pg_catalog'"),
    ("postgres", "types", "SELECT typname FROM pg_type WHERE typtype IN ('b', 'r', 'm') AND typcategory <> 'A'"),
    ("sqlite", None, "SELECT name FROM pragma_function_list"),
])
def test_nothing_of_the_engines_is_missing(dialect, engine, table, query):
    assert set(column_of(engine, query)) <= set(lists.names(dialect, table) if table else listed(dialect))


@pytest.mark.parametrize("dialect", MYSQL_FAMILY)
def test_a_name_is_listed_as_built_in_only_where_no_stored_function_answers(dialect, engine):
    def calls_stored(name):
        calls = (f"SELECT {name}({', '.join('1' * count)}) FROM users WHERE false" for count in range(4))
        return all(engine.run(call, privileged=True).message.startswith(("(1305,", "(1630,")) for call in calls)

    # MariaDB has JSON_TABLE only in FROM.
    assert list(filter(calls_stored, lists.harmless(dialect))) == ["json_table"] * (dialect == "mariadb")
    documented = "SELECT lower(name) FROM mysql.help_topic WHERE description LIKE concat('%', name, '(%')"
    others = {name for name in column_of(engine, documented) if name.isidentifier()} - listed(dialect)
    assert [name for name in others if not engine.run(f"SELECT 1 + {name}(1)").failure] == []


@pytest.mark.parametrize("dialect", ["postgres"])
def test_harmless_postgres_functions_are_public_and_change_nothing(engine):
    def harmless_among(condition):
        return lists.harmless("postgres").keys() & column_of(engine, f"SELECT proname FROM pg_proc WHERE {condition}")

    assert harmless_among("provolatile = 'v'") == {
        "bernoulli", "clock_timestamp", "gen_random_uuid", "random", "system", "timeofday"}
    assert harmless_among("proacl IS NOT NULL") == set()
    # These take an object's id for a mere number.
    assert harmless_among("proargtypes::oid[] && '{regclass, oid, refcursor}'::regtype[]::oid[]") == {
        "int8", "max", "min"}


@pytest.mark.parametrize("dialect", ["postgres"])
def test_postgres_overloads_give_the_listed_types(engine):
    kinds, functions = lists.types("postgres"), lists.harmless("postgres")
    overloads = engine.run("""SELECT proname, result.typname, first.typname FROM pg_proc
        JOIN pg_type result ON result.oid = prorettype LEFT JOIN pg_type first ON first.oid = proargtypes[0]
        WHERE pronamespace = 'pg_catalog'::regnamespace""").rows
    for name, result, first in overloads:
        function, kind = functions.get(name), kinds.get(result.lstrip("_"))
        if function and function.returns == "FirstArgument":
            assert kinds[first] in ("any", kind), name
        elif function and function.returns == "Fixed":
            assert function.type.lower() in ("any", kind), name


@pytest.mark.parametrize("dialect", ["postgres"])
def test_extension_members_exist_and_leave_the_database_alone(engine):
    available = set(column_of(engine, "SELECT name FROM pg_available_extensions"))
    members = [(name, extension) for name, extension in lists.extension_members() if extension in available]
    assert {extension for _, extension in lists.extension_members()} - available <= {"vector"}
    for extension in {extension for _, extension in members}:
        assert not engine.run(f'CREATE EXTENSION IF NOT EXISTS "{extension}" CASCADE', privileged=True).failure
    found = engine.run("""SELECT coalesce(proname, oprname), extname, coalesce(provolatile, 'i') FROM pg_extension e
        JOIN pg_depend ON refobjid = e.oid AND deptype = 'e' LEFT JOIN pg_proc p ON p.oid = objid
        LEFT JOIN pg_operator o ON o.oid = objid""").rows
    assert set(members) <= {row[:2] for row in found}
    # These are volatile for their randomness.
    assert {row[1] for row in found if row[:2] in members and row[2] == "v"} == {
        "pgcrypto", "tsm_system_rows", "tsm_system_time", "uuid-ossp"}
    # A dump names the schema of every operator and overload, and then it is no built-in.
    built_in = lists.harmless("postgres")
    overloads = {(name, of) for name, of, _ in found if name and (name in built_in or not name.isidentifier())}
    assert overloads - set(members) == set()


def test_every_postgres_catalog_has_the_prefix():
    catalogs = lists.names("postgres", "catalogs") + lists.names("postgres", "extension_catalogs")
    assert [name for name in catalogs if not name.startswith("pg_")] == []


def expected_kind(function, kinds):
    if function.returns == "FirstArgument" or (function.returns == "CommonArgument" and len(set(kinds)) == 1):
        return kinds[0] if kinds else "any"
    if function.returns == "TextUnlessBytes":
        return "any" if {"any", "bytes"} & set(kinds) else "text"
    return function.type.lower()


def calls_of(engine, function):
    """The outcomes of calls on every kind of sample, with the kinds of their arguments."""
    samples = SAMPLES["sqlite" if engine.dialect == "sqlite" else "mysql"]
    over = " OVER (ORDER BY id)" if function.kind == "Window" and function.name != "rownum" else ""
    for count in range(5):
        tails = ["2", "''" if engine.dialect == "sqlite" else "'$'", "x'4142'"]
        for arguments in dict.fromkeys((first, *[rest] * 3)[:count] for first in samples for rest in (first, *tails)):
            outcome = engine.run(f"SELECT {function.name}({', '.join(arguments)}){over} FROM users")
            if not outcome.failure:
                yield arguments, [samples[argument] for argument in arguments], outcome
            elif outcome.failure == "syntax" or "wrong number" in outcome.message or "count" in outcome.message:
                break


@pytest.mark.parametrize("dialect", ["sqlite", *MYSQL_FAMILY])
def test_calls_give_the_listed_kind_type_and_nulls(dialect, engine):
    faults, called = {}, set()
    for function in lists.harmless(dialect).values():
        for arguments, kinds, outcome in calls_of(engine, function):
            called.add(function.name)
            expected = expected_kind(function, kinds)
            if expected != "any" and outcome.kinds[0] - {expected}:
                faults[function.name] = f"{arguments} gives {outcome.kinds[0]}"
            if function.nulls != "Possible" and (None,) in outcome.rows:
                faults[function.name] = f"{arguments} gives NULL"
            if len(outcome.rows) == 1 and function.kind != "Aggregate":
                faults[function.name] = "is an aggregate"
    assert faults == {}
    assert len(called) > 0.6 * len(lists.harmless(dialect))


@pytest.mark.parametrize("dialect", ["postgres"])
def test_every_spelling_of_a_postgres_type_has_its_kind(engine):
    kinds = lists.types("postgres")
    for name in (name for name, kind in kinds.items() if kind != "any"):
        actual, = column_of(engine, f"""DROP TABLE IF EXISTS t; CREATE TABLE t (c {name}); SELECT typname FROM pg_type
            JOIN pg_attribute ON atttypid = pg_type.oid WHERE attrelid = 't'::regclass AND attname = 'c'""")
        assert kinds[actual] == kinds[name], name
