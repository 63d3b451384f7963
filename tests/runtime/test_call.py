"""`guardrun call`, and what the program does before it reaches a database."""

import hashlib
import json
import shutil
import subprocess

import pytest

from tests.runtime.harness import code_of

on_sqlite = pytest.mark.parametrize("engine", ["sqlite"])


@pytest.fixture
def app(shop):
    return shop.compile(
        shop.tool("list_orders", "SELECT id, total FROM orders WHERE customer = ? ORDER BY id",
                  "customer:string required=#true", extra='max-rows "2"'),
        shop.tool("set_total", "UPDATE orders SET total = ? WHERE id = ?", "total:integer", "id:integer"),
    )


def test_a_guardfile_runs_from_end_to_end(shop, app):
    assert app.run("call", "list_orders", '{"customer": "ada"}').stdout == (
        '{"truncated":true,"columns":["id","total"],"rows":[{"id":1,"total":10},{"id":2,"total":20}]}\n'
    )
    assert app.call("list_orders", {"customer": "ada'; DROP TABLE orders; --"}) == {
        "truncated": False, "columns": ["id", "total"], "rows": []}
    assert app.call("set_total", {"id": 4, "total": 41}) == {"rows_affected": 1}
    assert shop.scalar("SELECT sum(total) FROM orders") == 101
    assert app.call("list_orders", {"custmer": "ada"})["error"] == {
        "code": "invalid_argument", "message": "unknown argument `custmer`; did you mean `customer`?"}


@on_sqlite
def test_bad_calls_are_refused_as_json(app):
    assert "did you mean `list_orders`" in app.call("list_order")["error"]["message"]
    for text in ["{", "[]", '{"customer": "a", "customer": "b"}', '{"customer": "\\ud800"}', "[" * 5000]:
        done = app.run("call", "list_orders", text)
        assert (done.returncode, code_of(json.loads(done.stdout))) == (1, "invalid_argument")


@on_sqlite
def test_arguments_come_from_standard_input(app):
    assert '"total":40' in app.run("call", "list_orders", "-", input='\ufeff{"customer": "bob"}\r\n').stdout


@on_sqlite
def test_a_dry_run_needs_no_database(app):
    assert app.call("set_total", {"id": 1}, "--dry-run", DSN="") == {
        "allow": True, "tool": "set_total", "writes": True, "max_rows": 200, "max_writes": 1}
    assert code_of(app.call("set_total", {"id": "1"}, "--dry-run", DSN="")) == "invalid_argument"


@on_sqlite
def test_sqlite_dsn_forms(shop, app):
    path = shop.folder / "caf\u00e9 one.db"
    shutil.copy(shop.dsn, path)
    encoded = str(path).replace(" ", "%20")
    for dsn in [str(path), f"{path}?_busy_timeout=100&_journal=WAL", f"file:{encoded}?cache=shared&_txlock=immediate",
                f"sqlite:{path}", f"sqlite://{encoded}", f"file:{encoded}?_pragma=foreign_keys(1)"]:
        assert app.call("set_total", {"id": 1, "total": 5}, DSN=dsn) == {"rows_affected": 1}, dsn
    for dsn in [f"file:{encoded}?mode=ro", f"{path}?_query_only=true"]:
        assert code_of(app.call("set_total", {"id": 1, "total": 5}, DSN=dsn)) == "forbidden.policy"


@on_sqlite
@pytest.mark.parametrize("form", ["{}", "file:{}?mode=rwc", "sqlite:{}"])
def test_a_missing_sqlite_file_is_not_created(shop, app, form):
    missing = shop.folder / "missing.db"
    error = app.call("set_total", {"id": 1, "total": 5}, DSN=form.format(missing))["error"]
    assert error["code"] == "upstream_failed" and "does not exist" in error["message"]
    assert not missing.exists()


@on_sqlite
def test_a_value_chain_takes_the_first_source_that_answers(shop):
    secret = shop.folder / "dsn"
    tool = shop.tool("count_orders", "SELECT count(*) AS n FROM orders")
    app = shop.compile(tool, dsn=f'value {{ env "UNSET_DSN"; file "{secret}"; }}')
    assert "env UNSET_DSN is not set; file" in app.call("count_orders")["error"]["message"]
    secret.write_bytes(b"\xef\xbb\xbf" + shop.dsn.encode() + b"\r\n")
    assert app.call("count_orders")["rows"] == [{"n": 4}]
    literal = shop.compile(tool, dsn='value literal "/nowhere/hunter2.db"')
    assert "hunter2" not in json.dumps(literal.call("count_orders"))


@on_sqlite
def test_only_the_expected_manifest_runs(app):
    assert "rows" in app.call("list_orders", {"customer": "ada"}, "--expect-digest", app.digest)
    for arguments in (["call", "list_orders"], ["serve"], ["doctor"]):
        for digest in ("0" * 64, ""):
            done = app.run(*arguments, "--expect-digest", digest, input="")
            assert (done.returncode, done.stdout) == (2, "") and "digest" in done.stderr


@on_sqlite
def test_a_spoilt_manifest_is_refused(app):
    whole = app.manifest.read_bytes()
    newer = whole[:-32].replace(b"GM01", b"GM99")
    for content, word in [(whole.replace(b"customer = ", b"customer > "), "damaged"), (whole[:-50], "truncated"),
                          (newer + hashlib.blake2b(newer, digest_size=32).digest(), "newer")]:
        app.manifest.write_bytes(content)
        done = app.run("call", "list_orders")
        assert (done.returncode, done.stdout) == (2, "") and word in done.stderr


@pytest.mark.parametrize("engine", ["postgres"])
def test_a_missing_driver_is_named_at_start_up(app, tmp_path):
    built = app.guardrun.resolve()
    shutil.copy(built.with_name("guardrun-mysql.so"), tmp_path)
    app.guardrun = shutil.copy(built, tmp_path)
    done = app.run("serve", input="")
    assert done.returncode == 2 and "the postgres driver is missing (drivers present: sqlite, mysql)" in done.stderr


def test_guardrun_links_no_grammar_and_no_client_library(guardrun):
    files = [guardrun, *guardrun.parent.glob("guardrun-*.so")]
    assert len(files) == 4
    symbols = subprocess.run(["nm", "--demangle", *files], check=True, capture_output=True, text=True).stdout
    assert "guard::McpServer" in symbols
    for foreign in ["pg_query", "guard::kdl", "guard::sql::", "guard::catalog", "guard::checks", "guard::compile"]:
        assert foreign not in symbols
    libraries = subprocess.run(["ldd", guardrun], check=True, capture_output=True, text=True).stdout
    for library in ["libpg_query", "libpq", "libmariadb", "libssl"]:
        assert library not in libraries
