"""Seeded statements that fit a schema, and mutants of them.

    python3 -m tests.differential.generator DIALECT COUNT [SEED]
"""

import dataclasses
import random
import re
import sys

from tests.differential.expressions import CLOSE, OPEN, Scope
from tests.differential.schemas import SHOP
from tests.differential.writes import Writes

TOKEN = re.compile(r"""\$q\$.*?\$q\$|E'(?:\\.|[^'])*'|'[^']*'|"[^"]*"|`[^`]*`|\[\w+\]|\d+\.\d+|:?\w+"""
                   r"""|<=>|->>|::|<>|<=|>=|\|\||\S""")
KEYWORDS = """( ) , . * = AS ON AND OR NOT IN ALL DISTINCT NATURAL LEFT RIGHT JOIN LATERAL UNION SELECT FROM WHERE
              HAVING USING RECURSIVE VALUES TABLE DEFAULT NULL EXISTS OVER BY LIMIT RETURNING 1 'x'""".split()


@dataclasses.dataclass(frozen=True)
class Statement:
    marked: str  # with OPEN and CLOSE around expressions
    refusable: bool = False  # our rules may refuse it though the engine lets the role run it
    needs_schema: bool = False  # only a schema tells which columns it covers
    mutant: bool = False

    @property
    def sql(self):
        return self.marked.replace(OPEN, "").replace(CLOSE, "")


def tokens(sql):
    """Each token with the space before it, which MySQL heeds before a parenthesis."""
    return [" " * (sql[match.start() - 1] == " ") + match[0] for match in TOKEN.finditer(sql)]


def mutate(sql, schema, rng):
    """Half the time another name in a name's place, which keeps the syntax; else a blind change of one token."""
    parts = tokens(sql)
    relations = [table.name for table in schema.tables]
    columns = [column.name for table in schema.tables for column in table.columns]
    known = {*relations, *columns}
    places = [at for at, part in enumerate(parts) if part.strip() in known or re.fullmatch(r" ?([tc]\d+|u)", part)]
    if places and rng.random() < 0.5:
        at = rng.choice(places)
        name = parts[at].strip()
        others = [parts[rng.choice(places)].strip(), rng.choice(relations if name in relations else columns)]
        parts[at] = parts[at].replace(name, rng.choice([*others, *others, name.upper()]))
        return "".join(parts)
    at, other = rng.randrange(len(parts)), rng.randrange(len(parts))
    here, keyword, elsewhere = (f" {text.strip()} " for text in (parts[at], rng.choice(KEYWORDS), parts[other]))
    edits = [(1, [" "]), (rng.randint(2, 4), [" "]), (1, [keyword]), (0, [keyword]), (1, [elsewhere]), (0, [here]),
             (2, [*parts[at + 1:at + 2], here])]
    length, replacement = rng.choice(edits)
    parts[at:at + length] = replacement
    return "".join(parts).strip()


def generate(dialect, seed, schema=SHOP, mutants=0.25):
    """An endless run of statements, of which that share is mutated."""
    rng = random.Random(f"{dialect} {seed}")
    writer = Writes(schema, dialect, rng)
    while True:
        writer.begin()
        marked = writer.write(Scope()) if rng.random() < 0.35 else writer.query(Scope())[0]
        # Engines ask no privilege for a CTE that nothing uses, and SQLite does not even look up its names.
        statement = Statement(marked, writer.refusable or bool(writer.unused_ctes), writer.needs_schema)
        if rng.random() < mutants:
            statement = dataclasses.replace(statement, marked=mutate(statement.sql, schema, rng), mutant=True)
        yield statement


def with_renamed_aliases(statement, _rng):
    return re.sub(r"\b([tcTC])(\d+)\b", r"\1_\2", statement.sql)


def with_comments(statement, rng):
    comments = [" /* secrets */", " /* ' ; ) */", " -- FROM secrets\n", "\n\t"]
    return "".join(rng.choice(comments) + part if part[0] == " " and rng.random() < 0.2 else part
                   for part in tokens(statement.sql))


def with_parentheses(statement, rng):
    parts, opened = [], []
    for part in re.split(f"([{OPEN}{CLOSE}])", statement.marked):
        if part == OPEN:
            opened.append(rng.random() < 0.4)
        parts.append("(" * opened[-1] if part == OPEN else ")" * opened.pop() if part == CLOSE else part)
    return "".join(parts)


if __name__ == "__main__":
    for _, each in zip(range(int(sys.argv[2])), generate(sys.argv[1], " ".join(sys.argv[3:]))):
        print(each.sql)
