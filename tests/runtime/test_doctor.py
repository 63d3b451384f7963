import subprocess

import pytest

from tests.runtime.harness import SERVER_ENGINES, grant


@pytest.fixture
def app(shop):
    shop.create("CREATE TABLE secrets (token TEXT); CREATE TABLE notes (body TEXT, n INT);")
    return shop.compile(grant("list_notes", "SELECT * FROM notes"), grant("list_ids", "SELECT id FROM orders"),
                        shop.tool("set_total", "UPDATE orders SET total = ? WHERE id = 1", "total:integer"))


@pytest.fixture
def user(shop, app):
    """A login with just the role that guardc writes, which `app` then uses."""
    if not shop.server:
        return None
    role, user = f"{shop.name}_role", f"{shop.name}_user"
    shop.execute(subprocess.run([shop.guardc, "role", app.manifest, "--name", role], check=True, capture_output=True,
                                text=True).stdout)
    account = shop.pick(postgres=user, mysql=f"{user}@localhost")
    shop.execute(f"CREATE USER {account}; GRANT {role} TO {account};" + shop.pick(
        postgres="", mysql=f"SET DEFAULT ROLE {role} TO {account}", mariadb=f"SET DEFAULT ROLE {role} FOR {account}"))
    app.env["DSN"] = shop.server.dsn(shop.name, user)
    return account


def examine(app):
    done = app.run("doctor")
    assert done.returncode == (1 if "error: " in done.stdout else 0), done.stderr
    return done.stdout


def test_the_generated_role_is_healthy(app, user):
    assert examine(app) == "3 of 3 tools prepared; 0 errors, 0 warnings\n"


def test_drift_is_reported(shop, app, user):
    shop.execute("ALTER TABLE notes ADD COLUMN secret TEXT")
    shop.execute("ALTER TABLE orders RENAME TO purchases")
    report = examine(app)
    assert "error: list_notes: " in report and "error: list_ids: " in report and "orders" in report
    app.env["DSN"] = shop.dsn
    assert "list_notes: drift: the statement gives 3 columns, but 2 were checked (now: body, n, secret)" in examine(app)


@pytest.mark.parametrize("engine", SERVER_ENGINES)
def test_a_changed_type_is_drift(shop, app):
    shop.execute(shop.pick(postgres="ALTER TABLE notes ALTER n TYPE text", mysql="ALTER TABLE notes MODIFY n TEXT"))
    assert "column `n` was checked as integer and is now text" in examine(app)


@pytest.mark.parametrize("engine", SERVER_ENGINES)
def test_privileges_beyond_the_role_are_listed(shop, app, user):
    shop.execute(f"GRANT SELECT, DELETE ON secrets TO {user}; GRANT SELECT (id, code) ON orders TO {user}")
    schema = shop.pick(postgres="public", mysql=shop.name)
    assert examine(app).splitlines() == [
        f"warning: the credential holds more than the tools need: SELECT (code) on table {schema}.orders",
        f"warning: the credential holds more than the tools need: DELETE, SELECT on table {schema}.secrets",
        "3 of 3 tools prepared; 0 errors, 2 warnings"]


@pytest.mark.parametrize("engine", SERVER_ENGINES)
def test_a_missing_privilege_fails(shop, app, user):
    shop.execute(f"REVOKE UPDATE (total) ON orders FROM {shop.name}_role")
    assert "error: set_total: " in examine(app)


@pytest.mark.parametrize("engine", SERVER_ENGINES)
def test_dangerous_credentials_fail(shop, app, user):
    roles = ["pg_read_server_files", "pg_write_server_files", "pg_execute_server_program"]
    dangers = shop.pick(
        postgres={role: role for role in roles},
        mysql={"FILE ON *.*": "holds FILE", "SUPER ON *.*": "holds SUPER", f"ALL ON {shop.name}.*": "ALL PRIVILEGES"})
    # Through a role that is granted but not active.
    dormant = f"{shop.name}_dormant"
    shop.execute(f"CREATE ROLE {dormant}; GRANT {dormant} TO {user}")
    for granted, finding in dangers.items():
        shop.execute(f"GRANT {granted} TO {dormant}")
        assert any(line.startswith("error: the credential") and finding in line for line in examine(app).splitlines())
    app.env["DSN"] = shop.dsn
    assert shop.pick(postgres="is a superuser", mysql="holds FILE", mariadb="holds ALL PRIVILEGES") in examine(app)


def test_an_unreachable_database_fails(shop, app):
    app.env["DSN"] = shop.dsn.replace(shop.name, "missing").replace("app.db", "missing")
    assert examine(app).startswith("error: cannot connect to the database: ")
