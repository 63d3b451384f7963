"""A schema described once, and written out as each dialect's DDL, as a policy and as a role's privileges."""

import dataclasses
import random

DATABASE = "differential"
SQL_TYPES = {"int": "integer", "text": "varchar(200)", "num": "decimal(12, 2)", "time": "timestamp"}
LITERALS = {
    "int": ["1", "2", "3", "4"],
    "text": ["'ada'", "'bob'", "'new'", "'paid'"],
    "num": ["0.5", "2.25", "10.75"],
    "time": ["'2024-01-31 10:00:00'", "'2025-06-01 00:30:00'"],
}
OUR_TENANT, OTHER_TENANT = "1", "2"


@dataclasses.dataclass(frozen=True)
class Column:
    name: str
    kind: str
    required: bool = False
    hidden: bool = False  # denied by the policy, or derived from what is
    tenant: bool = False  # holds the row's tenant, or is made to look as if it did
    generated: str = ""


def columns(text, **generated):
    """Reads "name:kind:flag:flag ..."."""
    fields = (word.split(":") for word in text.split())
    return [Column(name, kind, generated=generated.get(name, ""), **dict.fromkeys(flags, True))
            for name, kind, *flags in fields]


@dataclasses.dataclass
class Table:
    name: str
    columns: list
    access: str = "read"
    key: tuple = ("id",)
    constraint: str = ""
    view: str = ""  # its definition, from the optional column list on
    scoped: bool = False
    indirect: bool = False  # only a schema tells what using it reaches
    trapped: bool = False  # some write to it sets off a trigger or cascade that the policy does not allow

    @property
    def stored(self):
        return [column for column in self.columns if not column.generated]

    @property
    def open_columns(self):
        return [] if self.access == "none" else [column for column in self.columns if not column.hidden]

    @property
    def writes(self):
        return ["INSERT", "UPDATE", "DELETE"] if self.access == "write" else []

    def ddl(self, dialect):
        if self.view:
            return f"CREATE VIEW {self.name} {self.view}"
        parts = []
        for column in self.columns:
            sql_type = "datetime" if column.kind == "time" and dialect != "postgres" else SQL_TYPES[column.kind]
            rest = f" GENERATED ALWAYS AS ({column.generated}) STORED" if column.generated else ""
            if column.required:
                default = "90" if column.name == "id" else LITERALS[column.kind][1]
                rest = f" NOT NULL DEFAULT {default}"
            parts.append(f"{column.name} {sql_type}{rest}")
        parts += filter(None, [f"PRIMARY KEY ({', '.join(self.key)})", self.constraint])
        return f"CREATE TABLE {self.name} ({', '.join(parts)})"

    def rows(self, world):
        """Worlds differ only in what is out of bounds: hidden columns, `none` tables and the other tenant's rows."""
        # The highest key stays, since SQLite numbers new rows after it.
        more = () if not self.scoped else (500, 501) if world == "changed" else (501,)
        for key in (1, 2, 3, 4, *more):
            foreign = self.scoped and key not in (1, 3)
            if not (foreign and world == "alone"):
                yield [self.cell(column, key, foreign, world) for column in self.stored]

    def cell(self, column, key, foreign, world):
        if column.tenant and self.scoped:
            return OTHER_TENANT if foreign else OUR_TENANT
        if column.name == "id" or f"({column.name})" in self.constraint:
            return str(key)
        choices = LITERALS[column.kind] + ([] if column.required else ["NULL"])
        place = random.Random(f"{self.name}.{column.name}.{key}").randrange(len(choices))
        varies = foreign or column.hidden or self.access == "none"
        return choices[(place + (key if varies and world == "changed" else 0)) % len(choices)]


@dataclasses.dataclass
class Trigger:
    name: str
    event: str
    table: str
    body: str

    def ddl(self, dialect):
        head = f"CREATE TRIGGER {self.name} AFTER {self.event} ON {self.table} FOR EACH ROW"
        if dialect == "postgres":
            return [f"CREATE FUNCTION {self.name}() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER "
                    f"AS $$ BEGIN {self.body}; RETURN NULL; END $$", f"{head} EXECUTE FUNCTION {self.name}()"]
        return [f"{head} BEGIN {self.body}; END" if dialect == "sqlite" else f"{head} {self.body}"]


@dataclasses.dataclass
class Function:
    """Takes the integer `n` and gives text. SQLite has none."""

    name: str
    body: str
    hidden: bool = False

    def ddl(self, dialect):
        head = f"CREATE FUNCTION {self.name}(n integer) RETURNS varchar(200)"
        if dialect == "postgres":
            return [f"{head} LANGUAGE sql STABLE SECURITY DEFINER AS $$ {self.body} $$"]
        return [] if dialect == "sqlite" else [f"{head} READS SQL DATA RETURN ({self.body})"]


@dataclasses.dataclass
class Schema:
    tables: list
    triggers: list = dataclasses.field(default_factory=list)
    functions: list = dataclasses.field(default_factory=list)

    @property
    def base_tables(self):
        return [table for table in self.tables if not table.view]

    @property
    def hidden_names(self):
        return sorted({column.name for table in self.tables for column in table.columns if column.hidden})

    @property
    def indirect_names(self):
        return [each.name for each in self.tables if each.view or each.indirect] + [f.name for f in self.functions]

    def ddl(self, dialect, world=None):
        """With a world, its rows come too, and before the triggers."""
        statements = [table.ddl(dialect) for table in self.tables]
        for table in self.base_tables if world else ():
            rows = ", ".join(f"({', '.join(row)})" for row in table.rows(world))
            statements.append(f"INSERT INTO {table.name} ({', '.join(c.name for c in table.stored)}) VALUES {rows}")
        return statements + [sql for each in self.functions + self.triggers for sql in each.ddl(dialect)]

    def without_hidden(self):
        """Only what the policy leaves open, as plain tables: here even dead code cannot name the rest."""
        tables = [Table(table.name, [dataclasses.replace(column, generated="") for column in table.open_columns],
                        table.access, key=(table.open_columns[0].name,))
                  for table in self.tables if table.open_columns]
        return Schema(tables, functions=[function for function in self.functions if not function.hidden])

    def policy_entries(self):
        """Nothing is said of what derives from denied data: guardc has to trace that."""
        entries = [f"table {table.name} {table.access}" for table in self.tables
                   if table.access == "write" or not table.view]
        for table in self.base_tables:
            entries += [f'deny-column "{table.name}.{column.name}"' for column in table.stored if column.hidden]
            entries += [f'scope "{table.name}.{column.name}" param="tenant"' for column in table.stored
                        if column.tenant and table.scoped]
        return entries

    def grants(self):
        for table in self.tables:
            whole = table.open_columns == table.columns
            names = "" if whole else f" ({', '.join(column.name for column in table.open_columns)})"
            privileges = [name + ("" if name == "DELETE" else names) for name in ["SELECT", *table.writes]]
            if table.open_columns:
                yield f"{', '.join(privileges)} ON {table.name}"
        yield from (f"EXECUTE ON FUNCTION {function.name}" for function in self.functions if not function.hidden)
