"""Input far past the limits of docs/limits.md, under a cap on address space."""

import json
import os
import resource
import subprocess

import pytest

DIALECTS = ["postgres", "sqlite", "mysql", "mariadb"]
LINKS = 300_000
# The sanitizers reserve terabytes of address space.
ADDRESS_SPACE = resource.RLIM_INFINITY if os.environ.get("GUARD_SANITIZED") else 2 << 30


def check(guardc, folder, text, *options):
    (folder / "a.mcp.kdl").write_text(text)
    run = subprocess.run([guardc, "check", "--format", "json", *options, "a.mcp.kdl"], cwd=folder, capture_output=True,
                         preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE)))
    assert run.returncode in (0, 1), run.stderr
    return [finding for finding in json.loads(run.stdout)["diagnostics"] if finding["severity"] == "error"]


def guardfile(dialect, sql, verb="get"):
    return f'wrap w {{\ndatabase {dialect} {{ value env DSN }}\ncan {verb} it {{ sql {{ statement "{sql}" }} }}\n}}\n'


def nested(opening, core, closing, depth):
    return opening * depth + core + closing * depth


def doubling_ctes(depth, columns):
    steps = (f"c{i + 1} AS (SELECT {columns} FROM c{i} a, c{i} b)" for i in range(depth))
    return f"WITH c0 AS (SELECT id FROM t), {', '.join(steps)} SELECT count(*) FROM c{depth}"


# Each is tried past the limit on size, and then as large as that limit lets it be.
PAST_A_LIMIT = {
    "plus": lambda n: "SELECT 1" + "+1" * n,
    "not": lambda n: "SELECT " + "NOT " * (n // 2) + "1",
    "union": lambda n: "SELECT 1" + " UNION SELECT 1" * (n // 8),
    "parentheses": lambda n: "SELECT " + nested("(", "1", ")", n),
    "unclosed": lambda n: "SELECT " + "(" * n,
    "colons": lambda n: "SELECT " + "::" * n,
    "subqueries": lambda n: nested("SELECT (", "SELECT 1", ")", n // 30),
    "derived": lambda n: nested("SELECT 1 FROM (", "SELECT 1", ") d", n // 30),
    "joins": lambda n: "SELECT 1 FROM t" + " JOIN t ON 1=1" * (n // 8),
    "calls": lambda n: "SELECT " + nested("abs(", "1", ")", n // 3),
    "names by tables": lambda n: "SELECT " + "a+a," * 2000 + "1 FROM " + ",".join(f"t t{i}" for i in range(n // 6)),
    "targets by tables": lambda n: f"UPDATE {','.join(f't{i}' for i in range(n // 4))} SET a = 1 WHERE a = 1",
    "doubling columns": lambda n: doubling_ctes(n // 100, "*"),
}


@pytest.mark.parametrize("size", [LINKS, 120_000])
@pytest.mark.parametrize("shape", PAST_A_LIMIT)
@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_statement_past_a_limit_is_refused(guardc, tmp_path, dialect, shape, size):
    errors = check(guardc, tmp_path, guardfile(dialect, PAST_A_LIMIT[shape](size)))
    assert errors and {error["rule"] for error in errors} <= {"unsupported-construct", "sql-syntax"}
    assert all(len(error["message"]) < 300 for error in errors)


@pytest.mark.parametrize("sql, what", [
    ("SELECT 1 " + "/*" * 120_000, "1000 operator characters"),
    ("SELECT 1 /*" + "=" * 2000 + " " + "=" * 2000 + "/*" * 120_000, "1000 operator characters"),
    ("SELECT 'a' " + "+/**/" * 50_000 + "1", "1000 operator characters"),
    ("SELECT " + "+" * 240_000 + "'a'", "63 operator characters"),
    ("SELECT 1 " + ("+-" * 499 + " 1") * 240, "63 operator characters"),
    ("SET a" + " . a" * 60_000 + " = 1", "1000 dotted names"),
    ("SELECT " + "-(" * 4000 + "1." + "0" * 200_000 + ")" * 4000, "1000 minus signs"),
], ids=range(7))
def test_runs_that_libpg_query_is_slow_on_are_refused(guardc, tmp_path, sql, what):
    [error] = check(guardc, tmp_path, guardfile("postgres", sql))
    assert (error["rule"], error["message"]) == ("unsupported-construct", f"more than {what} in a row")


@pytest.mark.parametrize("sql", [
    f"SELECT '{'-' * 5000}', $${'/*' * 5000}$$ /*{'=' * 990}/**/*/",
    f"SELECT /{'*' * 5000}/ 1 -- {'---------+' * 500}",
    "SELECT 1 FROM t WHERE " + " AND ".join(["t.a > -1"] * 2000),
    "SELECT 1 FROM t WHERE " + " OR ".join(["t.a IS NULL"] * 2000),
], ids=range(4))
def test_banners_and_quoted_or_scattered_runs_do_not_count(guardc, tmp_path, sql):
    assert check(guardc, tmp_path, guardfile("postgres", sql)) == []


def test_too_many_sqlite_placeholders_are_refused(guardc, tmp_path):
    sql = f"SELECT 1 FROM t WHERE id IN ({', '.join(f'${i + 1}' for i in range(30_000))})"
    assert "more than 4096 different placeholders" in {
        error["message"] for error in check(guardc, tmp_path, guardfile("sqlite", sql))}


LONG_NAME = "n" * 100_000
MANY_USES = f"WHERE 1 IN ({'ssn,' * 30_000}1)"


@pytest.mark.parametrize("text", [
    guardfile("sqlite", f"SELECT 1 FROM {LONG_NAME} {MANY_USES}"),
    guardfile("mysql", f"SELECT 1 FROM (SELECT 1) {LONG_NAME} {MANY_USES}"),
    guardfile("sqlite", f"WITH c AS (SELECT 1 AS '{LONG_NAME}') SELECT {'*,' * 4000}1 FROM c"),
    guardfile("postgres", f"SELECT 1 FROM t WHERE a IN ({'$1,' * 30_000}1)").replace(
        '" }', f'"; param {LONG_NAME} type=array items=string }}'),
    guardfile("postgres", "SELECT * FROM t") + f'policy {{ deny-column "t.{LONG_NAME}" }}',
    guardfile("postgres", "SELECT 1 FROM t") + f'policy {{ scope "t.a" param="{LONG_NAME}" }}',
], ids=range(6))
def test_a_long_name_is_refused_before_it_is_copied_for_each_use(guardc, tmp_path, text):
    assert "this name is longer than 512 bytes" in {error["message"] for error in check(guardc, tmp_path, text)}


def test_a_long_expression_needs_no_name(guardc, tmp_path):
    sql = f"WITH c AS (SELECT '{LONG_NAME}') SELECT {'*,' * 4000}1 FROM c"
    assert check(guardc, tmp_path, guardfile("sqlite", sql)) == []


@pytest.mark.parametrize("link", ["a {", "{", "/*", "}", "/-", "("])
def test_endless_kdl_is_refused(guardc, tmp_path, link):
    errors = check(guardc, tmp_path, link * LINKS)
    assert 0 < len(errors) <= 101 and {error["rule"] for error in errors} == {"kdl-syntax"}


@pytest.mark.parametrize("part", ["a\n", "//\n", "/**/", "/-a\n", "1 "])
def test_a_file_of_too_many_parts_is_refused(guardc, tmp_path, part):
    [error] = check(guardc, tmp_path, "a " * (part == "1 ") + part * 9_000_000)
    assert error["message"] == "more than 8388608 nodes, names, values and comments in one file"


def test_an_endless_file_is_refused(guardc):
    run = subprocess.run([guardc, "check", "/dev/zero"], capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (2, "guardc: cannot read /dev/zero: larger than the limit of 128 MiB\n")


@pytest.mark.parametrize("dialect", DIALECTS)
def test_long_lists_are_no_nesting(guardc, tmp_path, dialect):
    sql = f"SELECT id FROM t WHERE id IN ({', '.join(map(str, range(20_000)))})" + " OR id = 1" * 900
    assert check(guardc, tmp_path, guardfile(dialect, sql)) == []


def test_each_entry_of_a_large_policy_holds(guardc, tmp_path):
    tables = range(20_000)
    (tmp_path / "schema.sql").write_text("".join(f"CREATE TABLE T{i} (a int, b int, c int);" for i in tables))
    entries = (f'table t{i} {"read" if i % 1000 else "none"}; deny-column "t{i}.{"bc"[i % 1000 > 1]}";' for i in tables)
    (tmp_path / "policy.kdl").write_text(f"policy {{ default-access none; {''.join(entries)} }}")
    grants = "".join(f'can get t{i} {{ sql {{ statement "SELECT a, B FROM T{i}" }} }}\n' for i in tables)
    text = f"wrap w {{\ndatabase sqlite {{ value env DSN }}\n{grants}}}"
    errors = check(guardc, tmp_path, text, "--schema", "schema.sql", "--policy", "policy.kdl")
    assert sorted(error["rule"] for error in errors) == ["denied-column"] * 40 + ["denied-table"] * 20


@pytest.mark.parametrize("dialect", DIALECTS)
def test_views_and_ctes_that_double_are_traced_to_the_end(guardc, tmp_path, dialect):
    depth = 60
    views = [f"CREATE VIEW v{i + 1} AS SELECT a.id, a.x + b.x AS x FROM v{i} a, v{i} b;" for i in range(depth)]
    base = "CREATE TABLE t (id integer, secret integer); CREATE VIEW v0 AS SELECT id, secret AS x FROM t;"
    (tmp_path / "schema.sql").write_text(base + "".join(views))
    (tmp_path / "policy.kdl").write_text('policy { deny-column "t.secret" }')
    options = ["--schema", "schema.sql", "--policy", "policy.kdl"]
    assert check(guardc, tmp_path, guardfile(dialect, f"SELECT id FROM v{depth}"), *options) == []
    [error] = check(guardc, tmp_path, guardfile(dialect, f"SELECT x FROM v{depth}"), *options)
    assert error["rule"] == "denied-column"
    assert check(guardc, tmp_path, guardfile(dialect, doubling_ctes(depth, "a.id")), *options) == []
