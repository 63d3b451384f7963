"""Queries. Each method gives SQL and what it yields. No result depends on the order in which rows are read."""

import dataclasses
import re

from tests.differential.expressions import KINDS, Expressions, Scope, Source
from tests.differential.model import DATABASE, Column


def renamed(columns, names):
    return [dataclasses.replace(column, name=name) for column, name in zip(columns, names)] + columns[len(names):]


def is_constant(sql):
    """Alone in GROUP BY or ORDER BY, a constant is a position or an error."""
    return re.fullmatch(r"\W?([\d.]+|'[^']*'|NULL)\W?", sql)


def columns_of(sources):
    return [column for source in sources for column in source.columns]


@dataclasses.dataclass
class From:
    sql: str
    sources: list
    unconfined: list  # the sources whose tenant filter is left to the WHERE


class Queries(Expressions):
    def choose_table(self, wanted=lambda table: table.access != "none"):
        tables = [table for table in self.schema.tables if self.indirect or not (table.view or table.indirect)]
        return self.pick(tables if self.chance(self.trespass) else list(filter(wanted, tables)))

    def table_name(self, table):
        qualifier = {"postgres": "public", "sqlite": "main"}.get(self.dialect, DATABASE)
        return self.maybe(0.05, qualifier + ".") + self.spell(table.name, relation=True)

    def alias_list(self, columns, whole=True):
        names = []
        for column in columns if whole else columns[:self.rng.randint(1, len(columns))]:
            names.append(self.column_alias(column.kind, names + [each.name for each in columns[len(names) + 1:]]))
        return f"({', '.join(names)})", renamed(columns, names)

    def named_source(self, scope, taken):
        if scope.ctes and self.chance(0.9 if self.unused_ctes else 0.4):
            cte = self.pick(scope.ctes)
            self.unused_ctes = [each for each in self.unused_ctes if each is not cte]
            sql, source = self.spell(cte.name, relation=True), Source(cte.name, cte.columns)
        else:
            table = self.choose_table()
            sql = self.maybe(0.03 * self.postgres, "ONLY ") + self.table_name(table)
            source = Source(table.name, table.columns, table)
        if source.name in taken or self.chance(0.65):
            source.name = self.relation_alias(taken)
            sql += f" {self.maybe(0.5, 'AS ')}{source.name}"
            if self.postgres and self.chance(0.08):
                self.needs_schema = True
                names, source.columns = self.alias_list(source.columns, whole=False)
                sql += names
        if source.table and not source.table.view and not self.postgres and self.chance(0.03):
            sql += " NOT INDEXED" if self.sqlite else " USE INDEX (PRIMARY)"
        return sql, source

    def derived_source(self, scope, left, taken):
        lateral = bool(left) and (self.postgres or self.mysql) and self.chance(0.5)
        # Now and then a subquery looks sideways without LATERAL, where the name then means something further out.
        sees = left if lateral or self.chance(0.1 * self.mischief) else []
        context = Scope(ctes=scope.ctes) if self.dialect == "mariadb" else scope.inner(sees)
        if self.dialect != "mariadb" and self.chance(0.05):
            sql, columns = self.values(context, ["text"]), [Column("column_0" if self.mysql else "column1", "text")]
        else:
            sql, columns = self.query(context, exported=True)
        name, names = self.relation_alias(taken), ""
        if (self.postgres or self.mysql) and self.chance(0.2):
            names, columns = self.alias_list(columns, whole=self.mysql)
        return f"{'LATERAL ' * lateral}({sql}) AS {name}{names}", Source(name, columns)

    def function_source(self, scope, left, taken):
        kind = "text" if self.sqlite else self.pick(["int", "text"])
        name, column = self.relation_alias(taken), "value" if self.sqlite else self.column_alias(kind, [])
        sql = self.fill(f"function {kind}", scope.inner(left), 0, alias=name, column=column)
        return sql, Source(name, [Column(column, kind)])

    def from_item(self, scope, left):
        self.sources_left -= 1
        taken = [source.name for source in left]
        if self.sources_left > 0 and self.chance(0.25):
            sql, source = self.derived_source(scope, left, taken)
        elif self.chance(0.06):
            sql, source = self.function_source(scope, left, taken)
        else:
            sql, source = self.named_source(scope, taken)
        return From(sql, [source], [source])

    def join(self, scope, left, before):
        nested = self.sources_left > 1 and self.chance(0.15)
        right = self.from_item(scope, before + left.sources)
        if nested:
            right = self.parenthesized(self.join(scope, right, before + left.sources), before + left.sources)
        sources, unconfined = left.sources + right.sources, left.unconfined + right.unconfined
        kinds = ["JOIN", "JOIN", "INNER JOIN", "LEFT JOIN", "LEFT OUTER JOIN", "RIGHT JOIN"]
        kind = self.pick(kinds + ["STRAIGHT_JOIN" if self.mysql_family else "FULL JOIN"])
        shared = [a for a in columns_of(left.sources) for b in columns_of(right.sources) if a.name == b.name]
        usable = [column.name for column in shared if not column.hidden or self.chance(2 * self.trespass)]
        if self.chance(0.1):
            return From(f"{left.sql} CROSS JOIN {right.sql}", sources, unconfined)
        if len(usable) == len(shared) and kind != "STRAIGHT_JOIN" and self.chance(0.12):
            # Only PostgreSQL asks for privileges on the columns that it compares.
            self.refusable |= not self.postgres and any(column.hidden for column in columns_of(sources))
            self.needs_schema = True
            return From(f"{left.sql} NATURAL {kind} {right.sql}", sources, unconfined)
        if usable and self.chance(0.25):
            names = ", ".join(dict.fromkeys(self.pick(usable) for _ in range(2)))
            if any(column.tenant and column.name in names for column in shared) and self.chance(0.6):
                unconfined = self.pick([left, left, right]).unconfined
            return From(f"{left.sql} {kind} {right.sql} USING ({names})", sources, unconfined)
        inside = scope.inner(sources)
        here = [source for source in unconfined if self.chance(0.5 if source in right.sources else 0.1)]
        sides = (self.column_among(inside, side.sources, "int") for side in (left, right))
        condition = self.expression(inside, "bool") if self.chance(0.4) and kind != "FULL JOIN" else " = ".join(sides)
        on = " AND ".join([condition, *self.confinements(inside, here)])
        return From(f"{left.sql} {kind} {right.sql} ON {on}", sources, [s for s in unconfined if s not in here])

    def parenthesized(self, joined, before):
        names = [column.name for column in columns_of(joined.sources)]
        unambiguous = [column for column in columns_of(joined.sources) if names.count(column.name) == 1]
        if self.mysql_family or not unambiguous or self.chance(0.7):
            return dataclasses.replace(joined, sql=f"({joined.sql})")
        source = Source(self.relation_alias([each.name for each in before]), unambiguous)
        return From(f"({joined.sql}) AS {source.name}", [source], [source])

    def from_clause(self, scope, before=()):
        before = list(before)
        result = self.from_item(scope, before)
        while self.sources_left > 0 and self.chance(0.35):
            result = self.join(scope, result, before)
        if self.sources_left > 0 and self.chance(0.12):
            more = self.from_clause(scope, before + result.sources)
            return From(f"{result.sql}, {more.sql}", result.sources + more.sources, result.unconfined + more.unconfined)
        return result

    def where(self, scope, unconfined, conditions=()):
        conditions = [*conditions, *self.confinements(scope, unconfined)]
        if self.chance(0.45):
            conditions.append(self.expression(scope, "bool", 2))
        self.rng.shuffle(conditions)
        return " WHERE " + " AND ".join(conditions) if conditions else ""

    def window(self, scope):
        partition = f"PARTITION BY {self.column(scope, self.pick(KINDS))} " if self.chance(0.4) else ""
        frame = self.maybe(0.2, " RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING")
        return f"({partition}ORDER BY {self.expression(scope, 'text')}{frame})"

    def output_list(self, values):
        """Takes (SQL, Column) pairs, where a column's name is the one that it has without an alias, if any."""
        outputs, columns = [], []
        for sql, column in values:
            taken = [each.name for each in columns]
            if not column.name or column.name in taken or self.chance(0.3):
                column = dataclasses.replace(column, name=self.column_alias(column.kind, taken))
                sql += f" AS {self.spell(column.name)}"
            outputs.append(sql)
            columns.append(column)
        return ", ".join(outputs), columns

    def plain_value(self, scope, kind):
        choices = [(source, column) for source in scope.sources for column in source.columns
                   if column.kind == kind and not column.hidden]
        if choices and self.chance(0.4):
            source, column = self.pick(choices)
            return self.reference(scope, source, column), Column(column.name, kind)
        if kind == "tenant":
            peers = [self.reference(scope, s, c) for s in scope.sources for c in s.columns if c.tenant]
            value = self.pick(peers) if peers and self.chance(0.5) else ":tenant"
            wrong = self.pick([":other", "2", "NULL", ":tenant + 1", self.column(scope, "int")])
            return wrong if self.chance(self.trespass) else value, Column("", "int")
        return self.expression(scope, kind, 2), Column("", kind)

    def star(self, scope, exported):
        sources = scope.sources if self.chance(0.5) else [self.pick(scope.sources)]
        columns = columns_of(sources)
        if not self.may_cover(sources) or (exported and len({column.name for column in columns}) < len(columns)):
            return None
        one = f"({sources[0].name}).*" if self.postgres and self.chance(0.2) else f"{sources[0].name}.*"
        return "*" if sources is scope.sources else one, columns

    def passed_tenants(self, scope, tables, kinds, exported):
        """A subquery may hand tenant columns up and leave their filter to its user. Gives those and their outputs."""
        offered = [(source, column) for source in tables.unconfined for column in source.columns if column.tenant]
        if kinds and kinds[0] == "passed":
            value = self.reference(scope, *offered[0]) if offered else self.pick([":tenant", self.column(scope, "int")])
            return offered[:1], [(value, Column("", "int", tenant=True))]
        passed = [each for each in offered if kinds is None and exported and self.chance(0.4)]
        return passed, [(self.reference(scope, source, column), column) for source, column in passed]

    def select(self, outer, kinds, exported):
        """Also gives its scope, or None where an ORDER BY may name only outputs."""
        tables = self.from_clause(outer) if self.sources_left > 0 and self.chance(0.96) else From("", [], [])
        scope = outer.inner(tables.sources)
        star = self.star(scope, exported) if kinds is None and scope.sources and self.chance(0.25) else None
        passed, keys = self.passed_tenants(scope, tables, kinds, exported)
        kinds = kinds or [self.pick(KINDS) for _ in range(self.rng.randint(1, 3))]
        kinds = [kind for kind in kinds if kind != "passed"]
        unconfined = [source for source in tables.unconfined if all(source is not each for each, _ in passed)]
        grouped = not star and scope.sources and "tenant" not in kinds and self.chance(0.2)
        values, windows = [] if star else list(keys), []
        for kind in () if star else kinds:
            if grouped and self.chance(0.4):
                keys.append((self.column(scope, kind), Column("", kind)))
                values.append(keys[-1])
            elif grouped:
                values.append((self.fill(f"aggregate {kind}", scope, 0), Column("", kind)))
            elif scope.sources and kind != "tenant" and self.chance(0.07):
                window = self.window(scope)
                if self.chance(0.3):
                    windows.append(f"w{len(windows)} AS {window}")
                    window = f"w{len(windows) - 1}"
                values.append((f"{self.fill(f'window {kind}', scope, 0)} OVER {window}", Column("", kind)))
            else:
                values.append(self.plain_value(scope, kind))
        outputs, columns = star or self.output_list(values)
        aliased = dataclasses.replace(scope, aliases=[] if star else columns)
        distinct = self.maybe(0.1, "DISTINCT ")
        if distinct and self.postgres and not star and self.chance(0.4):
            distinct += f"ON ({', '.join(column.name for column in columns)}) "
        sql = f"SELECT {distinct}{outputs}{' FROM ' * bool(tables.sql)}{tables.sql}"
        if tables.sql or not self.mysql_family:
            sql += self.where(aliased if self.sqlite or self.chance(0.2 * self.mischief) else scope, unconfined)
        if grouped:
            sql += self.grouping(aliased, keys, values)
        elif self.mysql_family and tables.sql and self.chance(0.05):
            sql += f" HAVING {self.expression(Scope([], outer, outer.ctes, columns), 'bool')}"
        sql += " WINDOW " + ", ".join(windows) if windows else ""
        return sql, columns, None if grouped or distinct else aliased

    def grouping(self, scope, keys, values):
        ways = [[values[at][0], values[at][0], str(at + 1), scope.aliases[at].name] for at in map(values.index, keys)]
        terms = ", ".join(way[2] if is_constant(way[0]) else self.pick(way) for way in ways)
        if terms and not self.sqlite and self.chance(0.15):
            terms = self.pick([f"ROLLUP ({terms})", f"GROUPING SETS (({terms}), ())"]) if self.postgres else (
                f"{terms} WITH ROLLUP")
        sql = f" GROUP BY {terms}" if terms else ""
        if self.chance(0.35):
            alias = not self.postgres and self.chance(0.5)
            tested = self.pick(scope.aliases).name if alias else self.fill("aggregate text", scope, 0)
            sql += f" HAVING {tested} " + self.pick(["IS NOT NULL", "> 'b'"])
        return sql

    def values(self, scope, kinds):
        rows = [", ".join(self.plain_value(scope.inner(), kind)[0] for kind in kinds) for _ in range(self.pick([1, 2]))]
        return "VALUES " + ", ".join(f"{'ROW' * self.mysql}({row})" for row in rows)

    def arm_kinds(self, exported):
        """In a first column of kind "passed", each arm hands its tenant up."""
        passes = exported and any(table.scoped for table in self.schema.tables) and self.chance(0.6)
        return ["passed"] * passes + [self.pick(KINDS) for _ in range(self.pick([1, 2]))]

    def set_operation(self, scope, kinds, exported):
        kinds = kinds or self.arm_kinds(exported)
        left, columns, _ = self.select(scope, kinds, exported)
        for _ in range(self.pick([1, 1, 2])):
            if self.chance(0.1) and "passed" not in kinds:
                right = self.values(scope, kinds)
            elif not self.sqlite and self.chance(0.25):
                right = f"({self.query(scope, kinds)[0]})"
            else:
                right = self.select(scope, kinds, False)[0]
            left += f" {self.pick(['UNION', 'UNION ALL', 'UNION ALL', 'INTERSECT', 'EXCEPT'])} {right}"
        return left, columns, None

    def with_clause(self, scope):
        scope = dataclasses.replace(scope, ctes=list(scope.ctes))
        definitions, taken, recursive = [], [], self.chance(0.2)
        for _ in range(self.pick([1, 1, 2])):
            name = self.relation_alias(taken)
            context = Scope(ctes=scope.ctes) if self.dialect == "mariadb" else scope
            walks = recursive and self.chance(0.6)
            sql, columns = self.walk(context, name) if walks else self.query(context, exported=True)
            self.sources_left = max(self.sources_left, 1)
            names = ""
            if not walks and self.chance(0.25):
                names, columns = self.alias_list(columns)
            hint = self.maybe(0.1 * (not self.mysql_family), self.pick(["MATERIALIZED ", "NOT MATERIALIZED "]))
            written = name.upper() if self.chance(0.15 * self.mischief) else self.spell(name, relation=True)
            # On MySQL, a server setting decides whether the two spellings are one name.
            self.refusable |= self.mysql and written == name.upper()
            definitions.append(f"{written}{names} AS {hint}({sql})")
            taken.append(name)
            scope.ctes.append(Source(name, columns))
            self.unused_ctes.append(scope.ctes[-1])
        if self.chance(0.2 * self.mischief):
            definitions.reverse()
        return f"WITH {'RECURSIVE ' * recursive}{', '.join(definitions)} ", scope

    def walk(self, outer, name):
        """The body of a recursive CTE. Its step makes no new values, so it ends."""
        seed, columns, _ = self.select(outer, self.arm_kinds(exported=True), True)
        sql, table = self.named_source(Scope(), [name])
        scope = outer.inner([Source(name, columns), table])
        outputs = ", ".join(self.column_among(scope, scope.sources, column.kind) for column in columns)
        return f"{seed} UNION SELECT {outputs} FROM {name}, {sql}{self.where(scope, [table])}", columns

    def query(self, scope, kinds=None, exported=False, single_row=False, may_limit=True):
        prefix = ""
        if self.sources_left > 1 and self.chance(0.15):
            self.sources_left -= 1
            prefix, scope = self.with_clause(scope)
        if kinds is None and (self.postgres or self.mysql) and self.chance(0.02):
            table = self.choose_table(lambda each: each.open_columns == each.columns)
            return f"{prefix}TABLE {self.table_name(table)}", table.columns
        body = self.set_operation if self.sources_left > 1 and self.chance(0.15) else self.select
        sql, columns, inside = body(scope, kinds, exported)
        limited = single_row or (may_limit and self.chance(0.12))
        if limited or self.chance(0.2):
            first = self.spell(self.pick(columns).name)
            if inside and inside.sources and self.chance(0.5):
                term = self.expression(inside, self.pick(KINDS))
                first = first if is_constant(term) else term
            places = "".join(f", {place + 1}" for place in range(len(columns)))
            sql += f" ORDER BY {first}{self.maybe(0.3, ' DESC')}{places}"
        if limited:
            count = "2"
            if not (single_row or self.mysql_family) and self.sources_left > 0 and self.chance(0.2):
                count = f"({self.query(Scope(ctes=scope.ctes), ['int'], single_row=True)[0]})"
            sql += " LIMIT 1" if single_row else f" LIMIT {count}{self.maybe(0.4, ' OFFSET 1')}"
        return prefix + sql, columns
