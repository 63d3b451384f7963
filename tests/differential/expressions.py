"""Names and typed expressions."""

import dataclasses
import re

from tests.differential.forms import templates_for
from tests.differential.model import LITERALS

KINDS = ["int", "int", "int", "text", "text", "text", "text", "num", "time"]
# Around each expression, where parentheses may be added.
OPEN, CLOSE = "\x01", "\x02"


@dataclasses.dataclass
class Source:
    name: str
    columns: list
    table: object = None


@dataclasses.dataclass
class Scope:
    """What the generator believes to be visible. It need not be right: the engine is the judge."""

    sources: list = dataclasses.field(default_factory=list)
    outer: object = None
    ctes: list = dataclasses.field(default_factory=list)
    aliases: list = dataclasses.field(default_factory=list)

    def inner(self, sources=()):
        return Scope(list(sources), self, self.ctes)

    def visible(self):
        return self.sources + (self.outer.visible() if self.outer else [])

    def visible_aliases(self):
        return self.aliases + (self.outer.visible_aliases() if self.outer else [])


class Expressions:
    def __init__(self, schema, dialect, rng):
        self.schema, self.dialect, self.rng = schema, dialect, rng
        self.postgres, self.sqlite, self.mysql = dialect == "postgres", dialect == "sqlite", dialect == "mysql"
        self.mysql_family = not (self.postgres or self.sqlite)
        self.templates = templates_for(dialect)
        self.column_names = {kind: sorted({column.name for table in schema.base_tables for column in table.columns
                                           if column.kind == kind}) for kind in LITERALS}
        self.hidden_names = schema.hidden_names

    def begin(self):
        """Draws the next statement's temper."""
        self.trespass = self.pick([0, 0, 0.05, 0.2])  # how often it reaches for what is out of bounds
        self.mischief = self.pick([0, 0.1, 0.3, 0.6])  # how often a name is chosen to confuse
        self.indirect = self.chance(0.35)
        self.sources_left = self.pick([2, 3, 4, 6])
        self.names_made = 0
        self.unused_ctes = []
        self.refusable = self.needs_schema = False

    def chance(self, probability):
        return self.rng.random() < probability

    def pick(self, choices):
        return choices[int(self.rng.random() * len(choices))]

    def maybe(self, probability, text):
        return text if self.chance(probability) else ""

    def fresh(self, letter):
        self.names_made += 1
        return f"{letter}{self.names_made}"

    def spell(self, name, relation=False):
        if self.chance(0.92):
            return name
        if self.chance(0.5) and not (relation and self.mysql_family):
            return self.pick([name.upper(), name.title()])
        quotes = self.pick(['""'] if self.postgres else ['""', "[]", "``"] if self.sqlite else ["``"])
        return quotes[0] + name + quotes[1]

    def column_alias(self, kind, taken):
        name = None
        if self.chance(self.mischief):
            hidden = kind == "text" and self.hidden_names and self.chance(0.6)
            name = self.pick(self.hidden_names if hidden else self.column_names.get(kind) or ["id"])
            if self.chance(0.1):
                name = self.pick(self.schema.tables).name
                self.needs_schema |= self.postgres
        return name if name and name not in taken else self.fresh("c")

    def relation_alias(self, taken):
        name = None
        if self.chance(self.mischief):
            table, column = self.pick(self.schema.base_tables[:8]).name, self.pick(self.column_names["text"])
            name = self.pick([table, table, "u", "u", column])
            self.needs_schema |= self.postgres and name == column
        return name if name and name not in taken else self.fresh("t")

    def reference(self, scope, source, column):
        owners = [each for each in scope.visible() for other in each.columns if other.name == column.name]
        if self.chance(0.45 if len(owners) == 1 else 0.1 * self.mischief):
            return self.spell(column.name)
        return f"{self.spell(source.name, relation=True)}.{self.spell(column.name)}"

    def column(self, scope, kind):
        if self.chance(0.04 * self.mischief + 0.1 * self.trespass) and kind == "text" and scope.visible():
            qualifier = self.maybe(0.3, self.pick(scope.visible()).name + ".")
            return qualifier + self.pick(self.hidden_names or self.column_names["text"])
        aliases = [alias for alias in scope.visible_aliases() if alias.kind == kind]
        if aliases and self.chance(0.08 if self.postgres else 0.25 if scope.sources else 0.9):
            return self.spell(self.pick(aliases).name)
        return self.column_among(scope, scope.sources if scope.sources and self.chance(0.75) else scope.visible(), kind)

    def column_among(self, scope, sources, kind):
        trespassing = self.chance(self.trespass)
        choices = [(source, column) for source in sources for column in source.columns
                   if column.kind == kind and (trespassing or not column.hidden)]
        return self.reference(scope, *self.pick(choices)) if choices else self.pick(LITERALS[kind])

    def fill(self, purpose, scope, depth, **given):
        return re.sub(r"\{(\w+)\}", lambda hole: given.get(hole[1]) or self.expression(scope, hole[1], depth - 1),
                      self.pick(self.templates[purpose]))

    def expression(self, scope, kind, depth=1):
        return OPEN + self.bare_expression(scope, kind, depth) + CLOSE

    def bare_expression(self, scope, kind, depth):
        nests = depth >= 0 and self.sources_left > 0
        if kind == "bool":
            return self.subquery_test(scope) if nests and self.chance(0.25) else self.fill(kind, scope, max(depth, 0))
        if nests and self.chance(0.08):
            return f"({self.query(scope, [kind], single_row=True)[0]})"
        if kind == "text" and self.postgres and scope.visible() and self.chance(0.05):
            source = self.pick(scope.visible())
            if self.may_cover([source]):
                return self.whole_row(scope, source)
        if kind == "text" and self.indirect and self.schema.functions and not self.sqlite and self.chance(0.03):
            function = self.pick([each for each in self.schema.functions if self.trespass or not each.hidden])
            return f"{function.name}({self.pick(LITERALS['int'])})"
        if depth > 0 and self.chance(0.35):
            return self.fill(kind, scope, depth)
        if self.chance(0.85):
            return self.column(scope, kind)
        return "NULL" if self.chance(0.05) else self.pick(LITERALS[kind])

    def whole_row(self, scope, source):
        field = self.pick(source.columns).name
        sql = self.fill("whole row", scope, 0, row=source.name, field=field)
        # guardc takes a column that is written as a call for a function.
        self.refusable |= sql.startswith(f"{field}(")
        self.needs_schema = True
        return sql

    def may_cover(self, sources):
        return self.chance(2 * self.trespass) or not any(c.hidden for source in sources for c in source.columns)

    def subquery_test(self, scope):
        negation = self.maybe(0.3, "NOT ")
        if self.chance(0.4):
            sql, columns = self.query(scope, None if self.chance(0.3) else ["int"])
            # The policy holds for a `*` that an engine drops unread.
            self.refusable |= any(column.hidden for column in columns)
            return f"{negation}EXISTS ({sql})"
        if self.sqlite and self.chance(0.05):
            table = self.choose_table(lambda each: each.open_columns == each.columns)
            row = ", ".join(self.column(scope, column.kind) for column in table.columns)
            return f"({row}) {negation}IN {self.table_name(table)}"
        kinds = [self.pick(["int", "text"]) for _ in range(self.pick([1, 1, 1, 2]))]
        left = ", ".join(self.expression(scope, kind, -1) for kind in kinds)
        test = f"{negation}IN"
        if len(kinds) == 1 and not self.sqlite and self.chance(0.3):
            test = self.pick(["= ANY", "<> ALL", "> SOME", "<= ALL"])
        return f"({left}) {test} ({self.query(scope, kinds, may_limit=not self.mysql_family)[0]})"

    def confinements(self, scope, sources):
        """A tenant filter for each of these that has a tenant column: mostly a true one."""
        filters = []
        for source in sources:
            for column in source.columns:
                if not column.tenant or self.chance(self.trespass):
                    continue
                peers = [self.reference(scope, other, each) for other in scope.visible() for each in other.columns
                         if each.tenant and other is not source]
                purpose = "nearly confining" if self.chance(self.trespass) else "confining"
                filters.append(self.fill(purpose, scope, 0, column=self.reference(scope, source, column),
                                         peer=self.pick(peers) if peers else ":tenant"))
        return filters
