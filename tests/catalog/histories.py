"""Random migration steps over a small pool of names, so that names are often freed and used again."""

TABLES = [f"t{i}" for i in range(7)]
VIEWS = [f"v{i}" for i in range(5)]
COLUMNS = [f"c{i}" for i in range(8)]
TYPES = ["integer", "integer", "integer", "bigint", "varchar(20)", "decimal(10, 2)", "date"]


class Steps:
    """Each method gives statements that belong together. The engine may refuse them, and then they are left out."""

    def __init__(self, dialect, random, columns):
        self.dialect = dialect
        self.pick = random.choice
        self.sample = random.sample
        self.columns = columns
        self.table = self.pick([name for name in columns if name in TABLES] or TABLES)
        self.other = self.pick([name for name in columns if name in TABLES] or TABLES)
        self.source = self.pick(list(columns) or TABLES)
        self.column = self.column_of(self.table)
        self.new_table = self.pick([name for name in TABLES if name not in columns] or TABLES)
        self.new_column = self.pick([name for name in COLUMNS if name not in columns.get(self.table, [])] or COLUMNS)
        self.label = f"n{random.randrange(12)}"
        self.cascade = self.pick(["", " CASCADE"]) if dialect == "postgres" else ""

    def next(self):
        own = {
            "postgres": [self.like, self.inherit, self.partition, self.retype, self.add_reference, self.drop_reference,
                         self.rename_view_column, self.block],
            "sqlite": [self.rebuild, self.rebuild],
        }.get(self.dialect, [self.like, self.change, self.swap, self.add_reference, self.drop_reference, self.prepared])
        return self.pick([
            self.create, self.create, self.create_as, self.drop, self.rename, self.rename, self.add_column,
            self.add_column, self.drop_column, self.rename_column, self.rename_column, self.view, self.view, self.view,
            self.drop_view, self.trigger, self.drop_trigger, *own])()

    def column_of(self, relation):
        return self.pick(self.columns.get(relation) or COLUMNS)

    def definition(self, name):
        return f"{name} {self.pick(TYPES)}{self.pick(['', '', ' NOT NULL DEFAULT 1'])}".replace("date NOT", "int NOT")

    def reference(self, column):
        name = self.pick(["", f"CONSTRAINT {self.label} "])
        action = self.pick(["", " ON DELETE CASCADE", " ON DELETE SET NULL", " ON UPDATE CASCADE"])
        target = self.columns.get(self.other, ["id"])[0]
        return f"{name}FOREIGN KEY ({column}) REFERENCES {self.other} ({target}){action}"

    def alter(self, action):
        return [f"ALTER TABLE {self.table} {action}"]

    def create(self):
        first, *names = self.sample(COLUMNS, 4)
        parts = ["id integer PRIMARY KEY", f"{first} integer", *map(self.definition, names)]
        if self.other in self.columns:
            parts.append(self.reference(first))
        return [f"CREATE TABLE {self.pick(['', 'IF NOT EXISTS '])}{self.new_table} ({', '.join(parts)})"]

    def query(self):
        column = self.column_of(self.source)
        return self.pick([
            f"SELECT * FROM {self.source}",
            f"SELECT s.* FROM {self.source} s",
            f"SELECT {column} FROM {self.source}",
            f"SELECT a.{column} AS c0, b.{self.column} AS c1 FROM {self.source} a CROSS JOIN {self.table} b"])

    def create_as(self):
        return [f"CREATE TABLE {self.new_table} AS {self.query()}"]

    def drop(self):
        return [f"DROP TABLE {self.table}{self.cascade}"]

    def rename(self):
        return self.alter(f"RENAME TO {self.new_table}")

    def add_column(self):
        place = self.pick(["", " FIRST", f" AFTER {self.column}"]) if self.dialect.startswith("m") else ""
        return self.alter(f"ADD COLUMN {self.definition(self.new_column)}{place}")

    def drop_column(self):
        return self.alter(f"DROP COLUMN {self.column}{self.cascade}")

    def rename_column(self):
        return self.alter(f"RENAME COLUMN {self.column} TO {self.new_column}")

    def view(self):
        replace = "" if self.dialect == "sqlite" else self.pick(["", "OR REPLACE "])
        return [f"CREATE {replace}VIEW {self.pick(VIEWS)} AS {self.query()}"]

    def drop_view(self):
        return [f"DROP VIEW {self.pick(VIEWS)}{self.cascade}"]

    def trigger(self):
        body = {"postgres": "EXECUTE FUNCTION suppress_redundant_updates_trigger()", "sqlite": "BEGIN SELECT 1; END"}
        event = self.pick(["INSERT", "UPDATE", "DELETE"])
        head = f"CREATE TRIGGER {self.label} BEFORE {event} ON {self.table} FOR EACH ROW"
        return [f"{head} {body.get(self.dialect, 'DO 1')}"]

    def drop_trigger(self):
        return [f"DROP TRIGGER {self.label}" + (f" ON {self.table}" if self.dialect == "postgres" else "")]

    def like(self):
        including = self.pick(["", " INCLUDING ALL"]) if self.dialect == "postgres" else ""
        return [f"CREATE TABLE {self.new_table} (LIKE {self.table}{including})"]

    def add_reference(self):
        return self.alter(f"ADD {self.reference(self.column)}")

    def drop_reference(self):
        if self.dialect == "postgres":
            return self.alter(f"DROP CONSTRAINT {self.pick([self.label, f'{self.table}_{self.column}_fkey'])}")
        return self.alter(f"DROP FOREIGN KEY {self.pick([self.label, f'{self.table}_ibfk_1'])}")

    def inherit(self):
        return [f"CREATE TABLE {self.new_table} ({self.pick(COLUMNS)} integer) INHERITS ({self.table})"]

    def partition(self):
        return self.pick([
            [f"CREATE TABLE {self.new_table} (id integer PRIMARY KEY, c0 integer, c1 date) PARTITION BY LIST (id)"],
            [f"CREATE TABLE {self.new_table} PARTITION OF {self.table} FOR VALUES IN ({self.label[1:]})"],
            self.alter(f"DETACH PARTITION {self.other}")])

    def retype(self):
        return self.alter(f"ALTER {self.column} {self.pick(['TYPE text', 'SET NOT NULL', 'DROP NOT NULL'])}")

    def rename_view_column(self):
        return [f"ALTER VIEW {self.source} RENAME {self.column_of(self.source)} TO {self.pick(COLUMNS)}"]

    def block(self):
        return [f"DO $$ BEGIN {self.pick([self.add_column, self.rename_column, self.view])()[0]}; END $$"]

    def change(self):
        place = self.pick(["", " FIRST", f" AFTER {self.column_of(self.table)}"])
        return self.alter(self.pick([
            f"CHANGE {self.column} {self.definition(self.new_column)}{place}",
            f"MODIFY {self.definition(self.column)}{place}",
            f"ADD {self.definition(self.new_column)}, DROP {self.column}"]))

    def swap(self):
        a, b = self.column, self.column_of(self.table)
        return self.pick([
            self.alter(f"RENAME COLUMN {a} TO {b}, RENAME COLUMN {b} TO {a}"),
            [f"RENAME TABLE {self.table} TO spare, {self.other} TO {self.table}, spare TO {self.other}"]])

    def prepared(self):
        return [f"SET @sql = CONCAT('{self.add_column()[0]}', '')", "PREPARE step FROM @sql", "EXECUTE step"]

    def rebuild(self):
        names = {*self.columns.get(self.table, []), self.new_column}
        columns = ", ".join(map(self.definition, self.sample(sorted(names), len(names))))
        return [f"CREATE TABLE spare ({columns})", f"DROP TABLE {self.table}", "PRAGMA legacy_alter_table = ON",
                f"ALTER TABLE spare RENAME TO {self.table}", "PRAGMA legacy_alter_table = OFF"]
