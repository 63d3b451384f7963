"""Every form of INSERT, REPLACE, UPDATE, DELETE and MERGE, and locking reads."""

import dataclasses

from tests.differential.expressions import KINDS, Source
from tests.differential.queries import From, Queries


class Writes(Queries):
    def target(self, taken=(), may_alias=True):
        table = self.choose_table(lambda each: each.access == "write" and not (each.view and self.sqlite))
        self.sources_left -= 1
        sql, source = self.table_name(table), Source(table.name, table.columns, table)
        if may_alias and self.chance(0.4):
            source.name = self.relation_alias(taken)
            sql += f" AS {source.name}"
        return sql, source

    def replaces(self, table):
        """The engines ask no privilege on what a REPLACE erases."""
        self.refusable |= table.open_columns != table.columns

    def chosen_columns(self, table, always):
        stored = [column for column in table.stored if not column.hidden or self.chance(2 * self.trespass)]
        chosen = [column for column in stored if always(column) or (
            column.name != "id" and not column.tenant and self.chance(0.6))]
        self.rng.shuffle(chosen)
        return chosen or stored[-1:]

    def inserted_columns(self, table):
        return self.chosen_columns(table, lambda c: c.name == "id" or (c.tenant and not self.chance(self.trespass)))

    def stored_value(self, scope, column):
        if column.name == "id":
            return self.pick(["1", "2", "3", "4", "11", "12", "13", "14"])
        if not self.sqlite and self.chance(0.5 * self.trespass if column.tenant else 0.05):
            return "DEFAULT"
        return self.plain_value(scope, "tenant" if column.tenant else column.kind)[0]

    def assignments(self, scope, target, qualified=False):
        columns = self.chosen_columns(target.table, lambda column: column.tenant and self.chance(self.trespass + 0.05))
        if not self.mysql_family and self.chance(0.15):
            names = ", ".join(column.name for column in columns)
            if self.sources_left > 0 and self.chance(0.5):
                kinds = ["tenant" if column.tenant else column.kind for column in columns]
                return f"({names}) = ({self.query(scope, kinds, single_row=True)[0]})"
            row = ", ".join(self.stored_value(scope, column) for column in columns)
            return f"({names}) = {'ROW' * self.postgres}({row})"
        names = [self.reference(scope, target, column) if qualified else self.spell(column.name) for column in columns]
        self.needs_schema |= len(scope.sources) > 1 and qualified and not all("." in name for name in names)
        return ", ".join(f"{name} = {self.stored_value(scope, column)}" for name, column in zip(names, columns))

    def returning(self, scope, target, always=False):
        if self.mysql or not (always or self.chance(0.3)):
            return "", []
        if self.sqlite:
            scope = scope.inner([dataclasses.replace(target, name=target.table.name)])
        star = self.chance(0.25) and self.star(scope, exported=always)
        outputs, columns = star or self.output_list([self.plain_value(scope, self.pick(KINDS)) for _ in range(2)])
        return f" RETURNING {outputs}", columns

    def bounded_where(self, scope, target, unconfined):
        if self.chance(0.02):
            self.refusable = True
            return self.where(scope, unconfined)
        key = f"{target.name}.{target.columns[0].name}"
        return self.where(scope, unconfined, [key + self.pick([" > 0", " <= 3", " IN (1, 2)", " IS NOT NULL"])])

    def upsert(self, outer, target, row_alias):
        proposed = Source(row_alias or "excluded", target.columns)
        if self.mysql_family:
            column = self.pick(target.table.stored if self.trespass else target.table.open_columns or target.columns)
            scope = outer.inner([target, proposed] if row_alias else [target])
            copied = self.maybe(0.5, f", {column.name} = VALUES({column.name})")
            return f" ON DUPLICATE KEY UPDATE {self.assignments(scope, target)}{copied}"
        key = f"({', '.join(target.table.key)})"
        key = "(serial_no)" if "serial_no" in target.table.constraint and self.chance(0.5) else key
        if self.chance(0.25):
            return f" ON CONFLICT {self.maybe(0.5, key)} DO NOTHING"
        if self.chance(0.15):
            key = f"ON CONSTRAINT {target.table.name}_pkey" if self.postgres else ""
        scope = outer.inner([target, proposed])
        confined = self.pick([[target], [target], [proposed], []])
        return f" ON CONFLICT {key} DO UPDATE SET {self.assignments(scope, target)}{self.where(scope, confined)}"

    def insert(self, outer, always_returning=False):
        name, target = self.target(may_alias=not self.mysql_family)
        verbs = ["INSERT OR IGNORE", "INSERT OR REPLACE", "REPLACE"] if self.sqlite else ["INSERT IGNORE", "REPLACE"]
        verb = self.pick(verbs) if not self.postgres and self.chance(0.3) else "INSERT"
        if "REPLACE" in verb:
            self.replaces(target.table)
        columns = self.inserted_columns(target.table)
        names = f" ({', '.join(self.spell(column.name) for column in columns)})"
        if self.chance(0.1) and self.may_cover([target]):
            self.needs_schema, columns, names = True, target.table.stored, ""
        row_alias = ""
        if self.chance(0.35):
            self.sources_left += 1
            source = self.query(outer, ["tenant" if column.tenant else column.kind for column in columns])[0]
            # Without a WHERE, SQLite reads the ON of an upsert as a join's.
            source = f"SELECT * FROM ({source}) AS proposal WHERE true" if self.chance(0.3) else source
            rows = f"{names} {source}"
        elif self.mysql_family and self.chance(0.15):
            rows = " SET " + ", ".join(f"{column.name} = {self.stored_value(outer, column)}" for column in columns)
        elif self.chance(0.03) and target.table.open_columns == target.columns:
            rows = " () VALUES ()" if self.mysql_family else " DEFAULT VALUES"
        else:
            scope = outer.inner([target] if self.mysql_family and self.chance(0.2) else [])
            rows = f"{names} VALUES " + ", ".join(
                f"({', '.join(self.stored_value(scope, column) for column in columns)})"
                for _ in range(self.pick([1, 1, 2])))
            row_alias = self.maybe(0.3 * (self.mysql and verb != "REPLACE"), self.relation_alias([target.name]))
            rows += f" AS {row_alias}" if row_alias else ""
        upsert = self.upsert(outer, target, row_alias) if "REPLACE" not in verb and self.chance(0.4) else ""
        returning, columns = self.returning(outer.inner([target]), target, always_returning)
        return f"{verb} INTO {name}{rows}{upsert}{returning}", columns

    def joined_target(self, outer, name, target):
        """MySQL's several tables, the written one first."""
        return self.join(outer, From(name, [target], [target]), [])

    def ordered_limit(self, scope, target):
        if not self.mysql_family or self.chance(0.85):
            return ""
        return f" ORDER BY {self.column(scope, 'text')}, {target.name}.id LIMIT 1"

    def other_tables(self, outer, target, keyword):
        tables = self.from_clause(outer, [target]) if self.chance(0.35) else From("", [], [])
        return From(f" {keyword} {tables.sql}" if tables.sql else "", [target, *tables.sources],
                    [target, *tables.unconfined])

    def update(self, outer, always_returning=False):
        name, target = self.target()
        if self.mysql_family:
            several = self.chance(0.35)
            tables = self.joined_target(outer, name, target) if several else From(name, [target], [target])
            scope = outer.inner(tables.sources)
            written = [source for source in tables.sources
                       if source is target or (source.table and self.chance(0.15 + self.trespass))]
            changes = ", ".join(self.assignments(scope, source, qualified=True) for source in written)
            return (f"UPDATE {self.maybe(0.1, 'IGNORE ')}{tables.sql} SET {changes}"
                    f"{self.bounded_where(scope, target, tables.unconfined)}"
                    f"{'' if several else self.ordered_limit(scope, target)}"), []
        conflict = self.maybe(0.15 * self.sqlite, self.pick(["OR IGNORE ", "OR REPLACE "]))
        changes = ""
        if "REPLACE" in conflict:
            self.replaces(target.table)
            changes = self.maybe(0.5, f"id = {self.pick('1234')}, ")
        tables = self.other_tables(outer, target, "FROM")
        scope = outer.inner(tables.sources)
        changes += self.assignments(scope, target)
        where = self.bounded_where(scope, target, tables.unconfined)
        returning, columns = self.returning(scope, target, always_returning)
        return f"UPDATE {conflict}{name} SET {changes}{tables.sql}{where}{returning}", columns

    def delete(self, outer, always_returning=False):
        several = self.mysql_family and self.chance(0.35)
        name, target = self.target(may_alias=several or self.dialect != "mariadb")
        if several:
            tables = self.joined_target(outer, name, target)
            written = ", ".join(source.name + self.maybe(0.1, ".*") for source in tables.sources
                                if source is target or (source.table and self.chance(0.15 + self.trespass)))
            head = self.pick([f"DELETE {written} FROM", f"DELETE FROM {written} USING"])
            where = self.bounded_where(outer.inner(tables.sources), target, tables.unconfined)
            return f"{head} {tables.sql}{where}", []
        tables = self.other_tables(outer, target, "USING") if self.postgres else From("", [target], [target])
        scope = outer.inner(tables.sources)
        where = self.bounded_where(scope, target, tables.unconfined) + self.ordered_limit(scope, target)
        returning, columns = self.returning(scope, target, always_returning)
        return f"DELETE FROM {name}{tables.sql}{where}{returning}", columns

    def merge(self, outer):
        name, target = self.target()
        source = self.from_item(outer, [target])
        both, alone = outer.inner([target, *source.sources]), outer.inner(source.sources)
        in_on = [each for each in [target, *source.sources] if self.chance(0.8)]
        on = " AND ".join([f"{target.name}.id = {self.column(alone, 'int')}", *self.confinements(both, in_on)])
        branches = []
        for action in self.rng.sample(["UPDATE", "DELETE", "INSERT", "DO NOTHING"], self.pick([1, 2])):
            scope = alone if action == "INSERT" else both
            rest = [each for each in scope.sources if each not in in_on or action == "INSERT"]
            condition = self.where(scope, rest).replace(" WHERE ", " AND ", 1)
            if action == "UPDATE":
                action += f" SET {self.assignments(scope, target)}"
            elif action == "INSERT":
                columns = self.inserted_columns(target.table)
                action += (f" ({', '.join(column.name for column in columns)}) "
                           f"VALUES ({', '.join(self.stored_value(scope, column) for column in columns)})")
            branches.append(f" WHEN {'NOT ' * (scope is alone)}MATCHED{condition} THEN {action}")
        return f"MERGE INTO {name} USING {source.sql} ON {on}{''.join(branches)}", []

    def locking_read(self, outer):
        name, target = self.target()
        tables = self.joined_target(outer, name, target) if self.chance(0.4) else From(name, [target], [target])
        scope = outer.inner(tables.sources)
        only = self.maybe(0.6 * (self.dialect != "mariadb"), f" OF {target.name}")
        # MariaDB asks no privilege for a lock, and MySQL none for a shared one.
        self.refusable |= self.mysql_family
        return (f"SELECT {self.plain_value(scope, 'text')[0]} FROM {tables.sql}{self.where(scope, tables.unconfined)}"
                f" FOR UPDATE{only}{self.maybe(0.3, ' SKIP LOCKED')}"), []

    def writing_cte(self, outer):
        sql, columns = self.pick([self.insert, self.update, self.delete])(outer, always_returning=True)
        name = self.relation_alias([])
        self.sources_left = 2
        scope = dataclasses.replace(outer, ctes=[Source(name, columns)])
        return f"WITH {name} AS ({sql}) {self.select(scope, None, False)[0]}", []

    def write(self, scope):
        forms = [self.insert, self.insert, self.insert, self.update, self.update, self.delete, self.delete]
        forms += [self.merge, self.writing_cte] * self.postgres + [self.locking_read] * (not self.sqlite)
        form, prefix = self.pick(forms), ""
        takes_with = not self.mysql_family or (self.mysql and form != self.insert)
        if takes_with and form != self.writing_cte and self.chance(0.12):
            prefix, scope = self.with_clause(scope)
        return prefix + form(scope)[0]
