"""Runs statements on a real engine, under a role that holds only the policy's privileges, and takes them back."""

import contextlib
import dataclasses
import re
import sqlite3

import psycopg2
import pymysql
from pymysql.constants import FIELD_TYPE

from tests.differential.model import DATABASE

ROLE = "differential_caller"
# Later versions let ORDER BY and GROUP BY name an outer query's column.
SQLITE_IS_OLD = sqlite3.sqlite_version_info < (3, 41)
WRITE = re.compile(r"(?i)\b(insert|update|delete|merge)\b|\breplace\s+(into\b|\w)")


@dataclasses.dataclass
class Outcome:
    failure: str = ""  # "denied", "unknown name", "syntax" or "other"
    message: str = ""
    unsure: bool = False  # it ran, though a role might have been denied
    names: list = dataclasses.field(default_factory=list)
    kinds: list = dataclasses.field(default_factory=list)  # for each column, the set of guardc's kinds seen in it
    rows: list = dataclasses.field(default_factory=list)
    contents: list = dataclasses.field(default_factory=list)  # after a write: every (table, {column: text or None})


class Engine:
    def __init__(self, server):
        self.server = server
        self.connections = {}

    def close(self):
        for connection in self.connections.values():
            connection.close()
        self.connections = {}

    def load(self, schema, world):
        """Starts afresh with these tables, holding that world's rows, or none."""
        self.close()
        self.schema = schema
        selects = [f"SELECT '{table.name}' AS relation, "
                   f"{self.joined([column.name for column in table.columns])} AS cells FROM {table.name}"
                   for table in schema.base_tables]
        # With its owner's rights, the view shows the role what a write did to data that the role cannot read.
        self.create([*schema.ddl(self.dialect, world), f"CREATE VIEW all_contents AS {' UNION ALL '.join(selects)}"])
        self.contents = self.read_contents(self.connection(privileged=True).cursor())

    def joined(self, names):
        return " || '|' || ".join(f"coalesce(CAST({name} AS text), '~')" for name in names)

    def read_contents(self, cursor):
        cursor.execute("SELECT relation, cells FROM all_contents")
        tables = {table.name: [column.name for column in table.columns] for table in self.schema.tables}
        return [(name, {column: None if cell == "~" else cell for column, cell in zip(tables[name], cells.split("|"))})
                for name, cells in sorted(cursor.fetchall())]

    def run(self, sql, privileged=False):
        connection = self.connection(privileged)
        cursor = connection.cursor()
        writes = WRITE.search(sql)
        self.unsure = False
        try:
            if writes:
                cursor.execute("BEGIN")
            self.execute(cursor, sql, privileged)
            outcome = Outcome(unsure=self.unsure)
            if cursor.description:
                outcome.rows = list(cursor.fetchall())
                outcome.names = [column[0] for column in cursor.description]
                outcome.kinds = [self.kinds(column[1], [row[at] for row in outcome.rows if row[at] is not None])
                                 for at, column in enumerate(cursor.description)]
            outcome.contents = self.read_contents(cursor) if writes else []
        except self.error as error:
            outcome = Outcome(self.failure(error), str(error).strip())
        if writes and self.connections:
            with contextlib.suppress(sqlite3.OperationalError):  # SQLite may have rolled back already
                cursor.execute("ROLLBACK")
        return outcome

    def execute(self, cursor, sql, _privileged):
        cursor.execute(sql)

    def connection(self, privileged):
        if privileged not in self.connections:
            connection = self.server.connect(DATABASE, self.server.superuser if privileged else ROLE)
            connection.cursor().execute(self.settings)
            self.connections[privileged] = connection
        return self.connections[privileged]

    def create(self, statements):
        self.server.create_database(DATABASE)
        grants = [f"GRANT {grant} TO {ROLE}" for grant in [*self.schema.grants(), "SELECT ON all_contents"]]
        self.server.execute(";".join([*statements, *self.role_statements, *grants]), DATABASE)


class Postgres(Engine):
    dialect, error = "postgres", psycopg2.Error
    settings = "SET jit = off; SET statement_timeout = '1s'"
    role_statements = [f"DROP ROLE IF EXISTS {ROLE}", f"CREATE ROLE {ROLE} LOGIN",
                       "REVOKE ALL ON ALL FUNCTIONS IN SCHEMA public FROM PUBLIC"]
    KINDS = {16: "boolean", 17: "bytes", 20: "integer", 21: "integer", 23: "integer", 25: "text", 114: "json",
             700: "float", 701: "float", 1043: "text", 1082: "date", 1114: "timestamp", 1184: "timestamptz",
             1186: "interval", 1700: "decimal", 3802: "json"}

    def kinds(self, type_code, _values):
        return {self.KINDS.get(type_code, "other")}

    def failure(self, error):
        return {"42501": "denied", "42703": "unknown name", "42P01": "unknown name", "42601": "syntax"}.get(
            error.pgcode, "other")


class Mysql(Engine):
    dialect, error = "mysql", pymysql.Error
    settings = "SET max_execution_time = 1000"
    role_statements = [f"DROP USER IF EXISTS {ROLE}", f"CREATE USER {ROLE}"]
    KINDS = {getattr(FIELD_TYPE, name): kind for kind, names in {
        "integer": "TINY SHORT INT24 LONG LONGLONG YEAR", "decimal": "DECIMAL NEWDECIMAL", "float": "FLOAT DOUBLE",
        "date": "DATE NEWDATE", "time": "TIME", "timestamp": "DATETIME TIMESTAMP", "json": "JSON"}.items()
        for name in names.split()}

    def joined(self, names):
        return "concat_ws('|'" + "".join(f", coalesce(CAST({name} AS CHAR), '~')" for name in names) + ")"

    def kinds(self, type_code, values):
        return {self.KINDS.get(type_code, "bytes" if isinstance(value, bytes) else "text") for value in values}

    def failure(self, error):
        if error.args[0] in (2006, 2013):
            # Odd statements do crash these servers.
            self.connections = {}
            self.server.stop()
            self.server.start()
        # Under privileges on single columns, it also denies a name that it merely looks for in a table.
        if named := re.search(r"for column '(\w+)' in table '(\w+)'", error.args[-1]):
            owners = [table for table in self.schema.tables if table.name == named[2]]
            if owners and named[1].lower() not in (column.name for column in owners[0].columns):
                return "other"
        return {1044: "denied", 1142: "denied", 1143: "denied", 1370: "denied", 1054: "unknown name",
                1051: "unknown name", 1109: "unknown name", 1146: "unknown name", 1064: "syntax"}.get(
            error.args[0], "other")


class Mariadb(Mysql):
    dialect = "mariadb"
    settings = "SET max_statement_time = 1, sql_mode = concat(@@sql_mode, ',ONLY_FULL_GROUP_BY')"


class Sqlite(Engine):
    """SQLite has no roles, so an authorizer stands in for one."""

    dialect, error = "sqlite", sqlite3.Error
    ACTIONS = {sqlite3.SQLITE_INSERT: "INSERT", sqlite3.SQLITE_UPDATE: "UPDATE", sqlite3.SQLITE_DELETE: "DELETE"}
    # The authorizer is told of every column of a join in parentheses or in UPDATE ... FROM, used or not.
    NESTED_JOIN = re.compile(r"UPDATE.*FROM.*(JOIN|,)|(JOIN|FROM|,) *\( *(?!SELECT|WITH).*JOIN")

    def create(self, statements):
        connection = sqlite3.connect(":memory:", isolation_level=None, cached_statements=0)
        connection.executescript(";".join([*statements, "PRAGMA foreign_keys = ON"]))
        connection.text_factory = lambda data: data.decode(errors="replace")
        self.connections = {True: connection}
        self.tables = {table.name: (table.writes, {column.name for column in table.open_columns},
                                    {"", "ROWID", *(column.name for column in table.columns)})
                       for table in self.schema.tables}
        self.owned = {each.name for each in self.schema.triggers + [t for t in self.schema.tables if t.view]}

    def connection(self, privileged):
        return self.connections[True]

    def execute(self, cursor, sql, privileged):
        cursor.connection.set_authorizer(None if privileged else self.authorize)
        self.overreports = self.NESTED_JOIN.search(sql)
        # Stops a recursion without end, after some millions of steps.
        steps = iter(range(50, -1, -1))
        cursor.connection.set_progress_handler(lambda: next(steps, 0) == 0, 100_000)
        cursor.execute(sql)

    def read_contents(self, cursor):
        cursor.connection.set_authorizer(None)
        return super().read_contents(cursor)

    def authorize(self, action, table, column, database, inside):
        if table not in self.tables or not database or (inside or "").lower() in self.owned:
            return sqlite3.SQLITE_OK
        writes, open_columns, all_columns = self.tables[table]
        if column is not None and column not in all_columns:
            return sqlite3.SQLITE_OK  # a subquery under a table's name
        allowed = bool(open_columns) and (not column or column in open_columns or column == "ROWID")
        if action in self.ACTIONS:
            allowed = allowed and self.ACTIONS[action] in writes
        elif not allowed and open_columns and self.overreports:
            allowed = self.unsure = True
        return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY

    def kinds(self, _type_code, values):
        return {{int: "integer", float: "float", str: "text", bytes: "bytes"}[type(value)] for value in values}

    def failure(self, error):
        for failure, pattern in {"denied": "prohibited|not authorized",
                                 "unknown name": "no such (column|table)|no column named",
                                 "syntax": "syntax error|incomplete input|unrecognized token"}.items():
            if re.search(pattern, str(error)):
                return failure
        return "other"


ENGINES = {engine.dialect: engine for engine in (Postgres, Sqlite, Mysql, Mariadb)}
