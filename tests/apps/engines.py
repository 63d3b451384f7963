"""An application's database on its real engine: runs the migrations, prepares queries, and dumps the schema."""

import re
import sqlite3
import subprocess

DATABASE = "application"
DOWN_MARK = re.compile(r"^-- (\+goose Down|\+migrate Down|migrate:down)", re.MULTILINE)
# guardc's type for a PostgreSQL type, where it is not a string.
PARAM_TYPES = {"bool": "boolean", "int2": "integer", "int4": "integer", "int8": "integer", "cents": "integer",
               "numeric": "number", "float8": "number"}


def up_scripts(folder):
    def version(path):
        digits = re.match(r"V?([\d.]*)", path.relative_to(folder).parts[0])[1]
        return [int(part) for part in digits.split(".")] if digits else [float("inf")]

    paths = sorted(path for path in folder.rglob("*.sql") if not path.name.endswith("down.sql"))
    return [DOWN_MARK.split(path.read_text())[0] for path in sorted(paths, key=version)]


def run(*command, stdin=None):
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, text=True, check=True).stdout


class Postgres:
    def __init__(self, server, migrations):
        self.server = server
        server.create_database(DATABASE)
        for script in up_scripts(migrations):
            run(server.program("psql"), "-Xq", "-vON_ERROR_STOP=1", server.dsn(DATABASE), stdin=script)
        self.cursor = server.connect(DATABASE).cursor()

    def prepare(self, sql):
        """The type of each param, as KDL properties."""
        self.cursor.execute(f"DEALLOCATE ALL; PREPARE query AS {sql}")
        self.cursor.execute("""SELECT typname FROM pg_prepared_statements,
                               unnest(parameter_types) WITH ORDINALITY p (type, n) JOIN pg_type t ON t.oid = p.type
                               ORDER BY n""")
        return [f'type="array" items="{PARAM_TYPES.get(name[1:], "string")}"' if name.startswith("_")
                else f'type="{PARAM_TYPES.get(name, "string")}"' for name, in self.cursor.fetchall()]

    def result_columns(self, queries):
        """For each query, the name and the type of each column."""
        script = "".join(f"{sql} \\gdesc\n\\echo ====\n" for sql in queries)
        described = run(self.server.program("psql"), "-XAt", self.server.dsn(DATABASE), stdin=script).split("====\n")
        return [[line.split("|") for line in lines.splitlines() if "|" in line] for lines in described[:-1]]

    def close(self):
        self.cursor.connection.close()

    def dump(self):
        return run(self.server.program("pg_dump"), self.server.dsn(DATABASE))


def question_marks(sql):
    numbers = re.findall(r"\?(\d*)", sql)
    return max(map(int, numbers)) if numbers and numbers[0] else len(numbers)


class Mysql:
    def __init__(self, server, migrations):
        self.server = server
        server.create_database(DATABASE)
        for script in up_scripts(migrations):
            server.execute(script, DATABASE)
        self.cursor = server.connect(DATABASE).cursor()

    def prepare(self, sql):
        self.cursor.execute("PREPARE query FROM %s", [sql])
        return ['type="integer"'] * question_marks(sql)

    def close(self):
        self.cursor.connection.close()

    def dump(self):
        program = self.server.program("mysqldump" if self.server.dialect == "mysql" else "mariadb-dump")
        return run(program, "--no-defaults", f"--socket={self.server.socket}", "-uroot", DATABASE)


class Sqlite:
    def __init__(self, path, migrations):
        self.path = path
        self.connection = sqlite3.connect(path, isolation_level=None)
        for script in up_scripts(migrations):
            self.connection.executescript(script)

    def prepare(self, sql):
        self.connection.execute(f"EXPLAIN {sql}", [None] * question_marks(sql))
        return ['type="integer"'] * question_marks(sql)

    def close(self):
        self.connection.close()

    def dump(self):
        return run("sqlite3", self.path, ".schema")
