"""What a real engine says of a statement's syntax, without running it."""

import contextlib
import ctypes
import ctypes.util
import re
import sqlite3

from tests.differential.engines import ENGINES
from tests.differential.schemas import SHOP

# For the statements in testdata/syntax, beside the generator's tables.
TABLES = ["CREATE TABLE t (a int PRIMARY KEY, b int, c int, s varchar(40))", "CREATE INDEX i ON t (b)",
          "CREATE TABLE u (a int PRIMARY KEY, d int)", "CREATE TABLE v (e int)"]
GRAMMAR_ERROR = re.compile("syntax error|error in your SQL syntax|incomplete input|unrecognized token|unterminated")


class Oracle:
    def __init__(self, dialect, server):
        self.dialect = dialect
        self.engine = ENGINES[dialect](server)
        self.engine.load(SHOP, None)
        for statement in TABLES:
            self.rows(statement)

    def close(self):
        self.engine.close()

    def rows(self, sql, *arguments):
        with contextlib.closing(self.engine.connection(privileged=True).cursor()) as cursor:
            cursor.execute(sql, *arguments)
            return list(cursor.fetchall()) if cursor.description else []

    def prepare(self, sql):
        if self.dialect == "postgres":
            self.rows(f"PREPARE probe AS {sql}")
            self.rows("DEALLOCATE probe")
        elif self.dialect == "sqlite":
            # Python misses the parameters only after the statement is prepared.
            with contextlib.suppress(sqlite3.ProgrammingError):
                self.rows(f"EXPLAIN {sql}")
        else:
            self.rows("PREPARE probe FROM %s", [sql])

    def verdict(self, sql):
        """"parsed" or "syntax"; or "other", for an error of meaning, which may have hidden one of syntax."""
        try:
            self.prepare(sql)
        except self.engine.error as error:
            # MariaDB looks for a DELETE's targets before it has read the rest.
            if self.engine.failure(error) == "unknown name" and "MULTI DELETE" not in str(error):
                return "parsed", str(error)
            return "syntax" if GRAMMAR_ERROR.search(str(error)) else "other", str(error)
        return "parsed", ""

    def keywords(self):
        if self.dialect != "sqlite":
            source = "pg_get_keywords()" if self.dialect == "postgres" else "information_schema.keywords"
            return sorted({word.lower() for word, in self.rows(f"SELECT word FROM {source}") if word.isidentifier()})
        library = ctypes.CDLL(ctypes.util.find_library("sqlite3"))
        words, text, size = [], ctypes.c_char_p(), ctypes.c_int()
        for index in range(library.sqlite3_keyword_count()):
            library.sqlite3_keyword_name(index, ctypes.byref(text), ctypes.byref(size))
            words.append(text.value[:size.value].decode().lower())
        return words
