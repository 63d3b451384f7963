"""Writes what the benchmark reads: workload.py's grants, and shapes unlike them."""

import json
import random
from pathlib import Path
from typing import NamedTuple

from tests.bench import workload
from tests.bench.workload import Grant

Options = list[str | Path]
OPEN_POLICY = 'policy {\n    default-access read\n    deny-column "*.secret"\n}\n'
COLUMNS = [f"c{i}" for i in range(12)]


class Project(NamedTuple):
    folder: Path

    @property
    def guardfiles(self) -> list[Path]:
        return sorted(self.folder.glob("guard/*.kdl"))

    @property
    def sql_files(self) -> list[Path]:
        return sorted(self.folder.glob("sql/*.sql"))

    @property
    def statements(self) -> Path:
        return self.folder / "statements.jsonl"

    @property
    def guards(self) -> Options:
        return ["--schema", self.folder / "schema", "--policy", self.folder / "policy.kdl"]


def write(folder: Path, grants: list[Grant], *, dialect: str = "postgres", files: int = 1,
          migrations: list[str] | None = None, policy: str = workload.POLICY) -> Project:
    texts = {f"schema/{i + 1}_step.up.sql": text for i, text in enumerate(migrations or [workload.schema()])}
    texts["policy.kdl"] = policy
    texts["statements.jsonl"] = "".join(json.dumps({"sql": grant.sql}) + "\n" for grant in grants)
    for number in range(files):
        part = grants[number::files]
        guardfile = workload.guardfile(f"service{number}", dialect.replace("mariadb", "mysql"), part)
        texts[f"guard/{number:04}.kdl"] = guardfile.replace("database mysql", f"database {dialect}", 1)
        texts[f"sql/{number:04}.sql"] = "".join(f"{grant.sql};\n" for grant in part)
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return Project(folder)


def create_table(number: int) -> str:
    columns = ", ".join(f"{name} {'INTEGER' if i % 2 else 'VARCHAR(80)'}" for i, name in enumerate(COLUMNS))
    return (f"CREATE TABLE t{number} (id INTEGER PRIMARY KEY, parent INTEGER REFERENCES t{number // 2} (id), "
            f"secret TEXT, {columns});\nCREATE INDEX t{number}_parent ON t{number} (parent);\n")


def history(rng: random.Random, tables: int, length: int) -> list[str]:
    """Creates the tables, and then alters them."""
    steps = [create_table(number) for number in range(tables)]
    for step in range(tables, length):
        table = f"t{rng.randrange(tables)}"
        steps.append(f"ALTER TABLE {table} ADD COLUMN added{step} INTEGER NOT NULL DEFAULT 0;\n" + rng.choice([
            f"CREATE UNIQUE INDEX key{step} ON {table} (id, added{step});\n",
            f"UPDATE {table} SET added{step} = c1;\nALTER TABLE {table} RENAME COLUMN added{step} TO kept{step};\n",
            f"ALTER TABLE {table} DROP COLUMN added{step};\n",
            f"CREATE VIEW v{step} AS SELECT id, c0, added{step} FROM {table} WHERE c1 > 0;\n"]))
    return steps


def joins(rng: random.Random, count: int, tables: int) -> list[Grant]:
    def join() -> str:
        table, picked = rng.randrange(tables), ", ".join(f"a.{name}" for name in rng.sample(COLUMNS, 5))
        return f"SELECT {picked}, b.id FROM t{table} a JOIN t{table // 2} b ON b.id = a.parent WHERE a.id = $1"

    return [Grant("get", f"join{i}", join(), [("id", "integer")]) for i in range(count)]


def long_reports(rng: random.Random, count: int, size: int) -> list[Grant]:
    def report() -> str:
        parts: list[str] = []
        while sum(map(len, parts)) < size:
            amount, day = rng.choice(["total", "tax", "discount"]), rng.randrange(1000)
            parts.append(f"SELECT u.plan, sum(CASE WHEN o.weight > {day} THEN o.{amount} ELSE 0 END) AS amount "
                         "FROM orders o JOIN users u ON u.id = o.user_id GROUP BY u.plan")
        return " UNION ALL ".join(parts)

    return [Grant("list", f"report{i}", report(), []) for i in range(count)]


def refused(rng: random.Random, count: int) -> list[Grant]:
    faults = ["SELECT id, password_hash FROM users", "SELECT token FROM secrets", "SELECT emial FROM users",
              "SELECT pg_sleep(1) FROM orders", "SELECT * FROM tickets"]
    return [Grant("get", f"fault{i}", f"{rng.choice(faults)} WHERE id = {i}", []) for i in range(count)]
