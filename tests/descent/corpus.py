"""The statements of testdata/syntax, and changes to them that know nothing of the grammar."""

import re

from tests.support.servers import ROOT

FOLDER = ROOT / "testdata/syntax"
TOKEN = re.compile(r"""\w*'[^']*'|"[^"]*"|`[^`]*`|\$q\$.*?\$q\$|[@$?:]*[\w.]+|<=>|->>?|[<>=!:]=|<>|<<|>>|&&|\|\||\S""")
# The policy under which a misread name shows.
DENIALS = ['deny-column "*.ssn"', "table secrets none"]
# Each {} is a place for a name.
NAME_PLACES = [
    "SELECT {} FROM t", "SELECT a, {} + 1 FROM t", "SELECT a {} FROM t", "SELECT a AS {} FROM t", "SELECT t.{} FROM t",
    "SELECT {}.a FROM t", "SELECT {} . * FROM t", "SELECT 1 FROM {}", "SELECT 1 FROM t {}", "SELECT 1 FROM t AS {}",
    "SELECT 1 FROM t JOIN u USING ({})", "SELECT 1 FROM t WHERE a = {} ORDER BY {}",
    "WITH {} ({}) AS (SELECT 1) SELECT 1", "SELECT sum(a) OVER {} FROM t WINDOW {} AS ()",
    "INSERT INTO {}({}) VALUES (1)", "UPDATE {} SET {} = 1", "DELETE FROM {} WHERE a = 1", "SELECT {}(a) FROM t",
]


def lines(name):
    return (FOLDER / f"{name}.sql").read_text().splitlines()


def corpus(dialect):
    return lines("common") + lines("mysql" if dialect == "mariadb" else dialect)


def mutant(rng, statements):
    """Drops, repeats, swaps or borrows a few tokens."""
    def split(sql):
        return [" " * (sql[found.start() - 1] == " ") + found[0] for found in TOKEN.finditer(sql)]

    tokens, donor = split(rng.choice(statements)), split(rng.choice(statements))
    at, start = rng.randrange(len(tokens)), rng.randrange(len(donor))
    borrowed = [" ", *donor[start:start + rng.choice([1, 1, 2, 3, 6])], " "]
    length, replacement = rng.choice([
        (1, [" "]), (rng.randint(2, 8), [" "]), (0, borrowed), (1, borrowed), (len(borrowed) - 2, borrowed),
        (0, [tokens[at], " "]), (2, [" ", *tokens[at + 1:at + 2], " ", tokens[at], " "]), (1, [tokens[at].strip()]),
        (3, ["(", *tokens[at:at + 3], ")"]), (len(tokens), [" ", *donor[start:]]),
    ])
    tokens[at:at + length] = replacement
    return "".join(tokens).strip()
