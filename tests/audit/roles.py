"""Runs statements on a real engine under the role that guardc makes for them."""

import contextlib
import re
import subprocess

import psycopg2
import pymysql

from tests.audit.guardfiles import guardfile, tool

DATABASE = "roles"
ROLE = "least"
# PostgreSQL finds no table, function or type in a schema that the role may not use.
DENIED = {"42501", "42P01", "42883", "42704", 1044, 1142, 1143, 1356, 1370}
POSTGRES_TYPES = {"string": "text", "integer": "bigint", "number": "float8", "boolean": "boolean"}


class Database:
    def __init__(self, server, folder, ddl):
        self.server, self.folder, self.postgres = server, folder, server.dialect == "postgres"
        server.create_database(DATABASE)
        server.execute(ddl, DATABASE)
        if self.postgres:
            self.execute(f"REVOKE ALL ON DATABASE {DATABASE} FROM PUBLIC; REVOKE ALL ON SCHEMA public FROM PUBLIC;"
                         "REVOKE ALL ON ALL FUNCTIONS IN SCHEMA public FROM PUBLIC")
        self.schema = folder.write("schema.sql", ddl)

    def execute(self, sql):
        return self.server.execute(sql, DATABASE)

    def run_in_client(self, script):
        """As an administrator would run it."""
        if self.postgres:
            command = [self.server.program("psql"), "-X", "-v", "ON_ERROR_STOP=1", self.server.dsn(DATABASE)]
        else:
            command = ["mariadb", "--no-defaults", "--socket", self.server.socket, "-u", "root", DATABASE]
        run = subprocess.run(command, input=script.encode(), capture_output=True)
        assert run.returncode == 0, run.stderr

    def script_for(self, statement, types=(), options=(), name=ROLE):
        params = "\n".join(f'param "p{at}" type="{kind}"' for at, kind in enumerate(types))
        file = self.folder.write("app.kdl", guardfile(tool(statement, params, "run it"), dialect=self.server.dialect))
        return self.folder.run("role", file, "--name", name, "--schema", self.schema, *options).stdout

    @contextlib.contextmanager
    def role(self, script):
        self.execute(f"CREATE USER {ROLE}")
        try:
            self.execute(script + script)
            yield
        finally:
            self.execute((f"DROP OWNED BY {ROLE};" if self.postgres else "") + f"DROP USER {ROLE}")

    def outcome(self, statement, types=(), user=ROLE):
        """The engine's error code, or None. It prepares the statement, as guardrun does, and takes it back."""
        values = ", ".join("1" if kind == "integer" else "NULL" for kind in types)
        try:
            with contextlib.closing(self.server.connect(DATABASE, user)) as connection:
                cursor = connection.cursor()
                if self.postgres:
                    self.prepare_on_postgres(cursor, statement, types)
                    cursor.execute(f"BEGIN; EXECUTE p({values})" if types else "BEGIN; EXECUTE p")
                else:
                    cursor.execute("PREPARE p FROM %s", [statement])
                    names = ", ".join(f"@p{at}" for at in range(len(types)))
                    if types:
                        cursor.execute(f"SELECT {values} INTO {names}")
                    cursor.execute("BEGIN")
                    cursor.execute(f"EXECUTE p USING {names}" if types else "EXECUTE p")
                cursor.execute("ROLLBACK")
        except psycopg2.Error as error:
            return error.pgcode
        except pymysql.Error as error:
            return error.args[0]
        return None

    @staticmethod
    def prepare_on_postgres(cursor, statement, types):
        try:
            cursor.execute(f"PREPARE p AS {statement}")
        except (psycopg2.errors.IndeterminateDatatype, psycopg2.errors.AmbiguousParameter):
            cursor.execute(f"PREPARE p({', '.join(POSTGRES_TYPES[kind] for kind in types)}) AS {statement}")

    def needless(self, script, statement, types=()):
        """The table, column and sequence privileges that the statement runs without."""
        spare = []
        for action, columns, target in re.findall(r"^GRANT (\w+)(?: \((.*)\))? ON (.*) TO ", script, re.M):
            for privilege in [f"{action} ({each})" for each in columns.split(", ")] if columns else [action]:
                self.execute(f"REVOKE {privilege} ON {target} FROM {ROLE}")
                if self.outcome(statement, types) not in DENIED:
                    spare.append(re.sub('["`]|TABLE |"public".', "", f"{privilege} {target}"))
                self.execute(f"GRANT {privilege} ON {target} TO {ROLE}")
        return spare

    def faults(self, statement, types=(), options=(), check_least=True):
        """What is wrong with the statement's role: that it does not run there, or what it does not need."""
        script = self.script_for(statement, types, options)
        with self.role(script):
            outcome = self.outcome(statement, types)
            if outcome in DENIED or outcome != self.outcome(statement, types, self.server.superuser):
                return [f"fails with {outcome}"]
            return self.needless(script, statement, types) if check_least else []
