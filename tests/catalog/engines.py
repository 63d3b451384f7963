"""One empty database on a real engine: runs statements, says what it then holds, and dumps it."""

import sqlite3
import subprocess

import psycopg2
import pymysql

from tests.catalog.histories import VIEWS

REFUSALS = (sqlite3.Error, psycopg2.Error, pymysql.Error)
DATABASE = "catalog_history"


def output_of(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout


class Engine:
    """`references` gives (parent, its column, child, its column, delete rule, update rule) for each foreign key."""

    def rows(self, sql):
        cursor = self.connection.cursor()
        cursor.execute(sql)
        return [tuple(row) for row in cursor.fetchall()] if cursor.description else []

    def accepts(self, statements):
        try:
            for statement in statements:
                self.rows(statement)
        except REFUSALS:
            return False
        return True

    def columns(self):
        found = {}
        for relation, column, _ in self.column_rows():
            found.setdefault(relation, []).append(column)
        return found

    def broken_views(self):
        return [name for name in self.names() if name in VIEWS and not self.accepts([f"SELECT * FROM {name}"])]


class Sqlite(Engine):
    def __init__(self, path):
        self.path = path
        self.connection = sqlite3.connect(path, isolation_level=None, cached_statements=0)
        self.rows("PRAGMA synchronous = OFF")

    def accepts(self, statements):
        self.rows("BEGIN")
        accepted = super().accepts(statements)
        self.rows("COMMIT" if accepted else "ROLLBACK")
        return accepted

    def names(self):
        return [name for name, in self.rows("SELECT name FROM sqlite_master WHERE type IN ('table', 'view')")]

    def column_rows(self):
        return self.rows("""SELECT m.name, c.name, c."notnull" OR c.pk FROM sqlite_master m, pragma_table_info(m.name) c
                            WHERE m.type IN ('table', 'view') ORDER BY m.name, c.cid""")

    def references(self):
        return self.rows("""SELECT k."table", k."to", m.name, k."from", k.on_delete, k.on_update
                            FROM sqlite_master m, pragma_foreign_key_list(m.name) k""")

    def triggers(self):
        return self.rows("SELECT tbl_name, name FROM sqlite_master WHERE type = 'trigger'")

    def dumps(self):
        return [output_of("sqlite3", self.path, ".schema"), output_of("sqlite3", self.path, ".dump"),
                self.path.read_bytes()]


class Served(Engine):
    def __init__(self, server):
        self.server = server
        server.create_database(DATABASE)
        self.connection = server.connect(DATABASE)

    def names(self):
        return [name for name, in self.rows(
            f"SELECT table_name FROM information_schema.tables WHERE table_schema = '{self.schema}'")]

    def column_rows(self):
        return self.rows(f"""SELECT table_name, column_name, is_nullable = 'NO' FROM information_schema.columns
                             WHERE table_schema = '{self.schema}' ORDER BY table_name, ordinal_position""")

    def triggers(self):
        return self.rows(f"""SELECT event_object_table, trigger_name FROM information_schema.triggers
                             WHERE trigger_schema = '{self.schema}'""")


class Postgres(Served):
    schema = "public"

    def references(self):
        rules = {"c": "CASCADE", "n": "SET NULL", "a": "NO ACTION"}
        return [(*names, rules[delete], rules[update]) for *names, delete, update in self.rows("""
            SELECT confrelid::regclass::text, p.attname, conrelid::regclass::text, c.attname, confdeltype, confupdtype
            FROM pg_constraint k
            JOIN pg_attribute p ON (p.attrelid, p.attnum) = (confrelid, confkey[1])
            JOIN pg_attribute c ON (c.attrelid, c.attnum) = (conrelid, conkey[1])
            WHERE contype = 'f' AND NOT EXISTS (
                SELECT FROM pg_constraint up WHERE up.oid = k.conparentid AND up.conrelid <> k.conrelid)""")]

    def dumps(self):
        return [output_of(self.server.program("pg_dump"), *options, self.server.dsn(DATABASE))
                for options in ([], ["--create", "--clean", "--if-exists", "--quote-all-identifiers"])]

    def restore(self, dump):
        self.rows("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
        subprocess.run([self.server.program("psql"), "-Xq", "-vON_ERROR_STOP=1", self.server.dsn(DATABASE)], input=dump,
                       stdout=subprocess.DEVNULL, check=True)


class Mysql(Served):
    schema = DATABASE

    def references(self):
        return self.rows(f"""
            SELECT k.referenced_table_name, referenced_column_name, k.table_name, column_name, delete_rule, update_rule
            FROM information_schema.key_column_usage k JOIN information_schema.referential_constraints r
            USING (constraint_schema, constraint_name) WHERE constraint_schema = '{DATABASE}'""")

    def dumps(self):
        program = self.server.program("mysqldump" if self.server.dialect == "mysql" else "mariadb-dump")
        return [output_of(program, "--no-defaults", f"--socket={self.server.socket}", "-uroot", *options, DATABASE)
                for options in ([], ["--routines", "--add-drop-database", "--databases"])]
