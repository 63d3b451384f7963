import contextlib
import os
import sqlite3

import pytest

from tests.catalog.printed import printed


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())


def add(column):
    return f"ALTER TABLE t ADD {column} int;"


FILES = {
    "a b/1.up.sql": "CREATE TABLE t (a int);",
    "a b/1.down.sql": "DROP TABLE t;",
    "a b/10.up.sql": add("c"),
    "a b/2.up.sql": add("b"),
    "a b/.#2.up.sql": add("editor_lock"),
    "é/deep/er/x.sql": add("d"),
    "one/V1__a.sql": "CREATE TABLE t (a int);",
    "one/V3__c.sql": add("c"),
    "two/V2__b.sql": add("b"),
}


@pytest.mark.parametrize("paths, columns", [
    (["a b"], "a, b, c"),
    (["a b/"], "a, b, c"),
    (["a b/*.sql"], "a, b, c"),
    (["a*/?.up.sql"], "a, b"),
    (["a b", "é/**/*.sql"], "a, b, c, d"),
    (["a b/1.up.sql", "a b/10.up.sql", "a b/2.up.sql"], "a, c, b"),
    (["a b", "./a b/2.up.sql"], "a, b, c"),
    (["one", "two"], "a, b, c"),
])
def test_paths_and_globs(paths, columns, tmp_path):
    write(tmp_path, FILES)
    assert printed("postgres", *paths, cwd=tmp_path) == f"table t({columns})\n"


def test_linked_folders_are_entered_once(tmp_path):
    write(tmp_path, {"db/1.sql": "CREATE TABLE t (a int);", "shared/2.sql": add("b")})
    (tmp_path / "db/more").symlink_to("../shared")
    (tmp_path / "shared/loop").symlink_to("../db")
    assert printed("postgres", tmp_path / "db") == "table t(a, b)\n"


@pytest.mark.parametrize("files, path, reason", [
    ({}, "gone.sql", "No such file"),
    ({}, "*.sql", "no file matches"),
    ({"db/notes.txt": "x"}, "db", "no SQL files"),
    ({"a.sql": "-- nothing\nINSERT INTO t VALUES (1);"}, "a.sql", "defines anything"),
    ({"a.sql": "not SQL at all"}, "a.sql", "defines anything"),
    ({"a.sql": "CREATE TABLE t (a int)".encode("utf-16")}, "a.sql", "UTF-16"),
    ({"a.dump": b"PGDMP\1\16"}, "a.dump", "plain format"),
    ({"a.db": b"SQLite format 3\0" + b"\xff" * 2000}, "a.db", "not a database"),
])
def test_a_path_without_a_schema_is_an_error(files, path, reason, tmp_path):
    write(tmp_path, files)
    output = printed("sqlite", path, cwd=tmp_path)
    assert output.startswith(f"error: cannot read the schema {path}: ") and reason in output


@pytest.mark.parametrize("dialect", ["postgres", "sqlite", "mysql"])
def test_data_in_another_encoding_is_passed_over(dialect, tmp_path):
    script = "-- café\nCREATE TABLE t (a text);\nINSERT INTO t VALUES ('é');" + add("b")
    write(tmp_path, {"a.sql": script.encode("latin-1")})
    assert printed(dialect, "a.sql", cwd=tmp_path) == "table t(a, b)\n"


@pytest.mark.parametrize("journal", ["delete", "wal"])
def test_a_sqlite_database_is_left_as_it_was(journal, tmp_path):
    path = tmp_path / "what?#100%.db"
    with contextlib.closing(sqlite3.connect(path)) as database:
        database.execute(f"PRAGMA journal_mode={journal}")
        database.executescript("CREATE TABLE t (a); CREATE VIEW v AS SELECT a FROM t -- x")
    before = path.read_bytes()
    assert printed("sqlite", path) == "table t(a)\nview v(a)\n  a <- t.a\n"
    assert os.listdir(tmp_path) == [path.name] and path.read_bytes() == before
    assert "dialect is not sqlite" in printed("postgres", path)


def test_a_sqlite_database_in_use_is_read_with_its_log(tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / "app.db")) as database:
        database.executescript("PRAGMA journal_mode=wal; CREATE TABLE t (a); ALTER TABLE t ADD b;")
        assert printed("sqlite", tmp_path / "app.db") == "table t(a, b)\n"
