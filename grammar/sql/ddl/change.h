#pragma once

// What a schema script does, in every dialect. A dialect reads a script into changes and judges nothing; src/catalog
// replays them. A statement that bears on none of this (GRANT, COMMENT) gives no change. Like the tree,
// changes live in an Arena and may point into the script.

#include "grammar/sql/ddl/condition.h"
#include "grammar/sql/tree/tree.h"

namespace guard::sql::ddl {

struct Block;

// The SQL inside a function, trigger or rule.
struct Code {
  // One for each statement, without INTO and control flow, and `SELECT expression` for each other expression.
  List<const Query*> statements;
  List<std::string_view> variables;         // locals; parameters may be left out
  List<std::string_view> assigned_columns;  // what it sets in NEW
  // Some of it is neither a query nor a write: dynamic SQL, DDL, CALL, another language, what cannot be parsed.
  bool opaque = false;
  // What calling it does to the schema: its DDL and its dynamic SQL, read as those of a DO block are.
  const Block* effects = nullptr;
  std::string_view text;  // as written
  List<Path> procedures;  // those whose CALL is left out of `opaque`, since their bodies count as its own
};

// ---- The parts of CREATE TABLE and ALTER TABLE. A column's own constraints follow it as parts.

struct ColumnSpec {
  Name name;                       // its span counts bytes of the script, or is empty at 0
  TypeName type;                   // with no path where none is stated; "serial" and its kin stay as written
  std::string_view declared_type;  // for people: "varchar(255)"
  bool not_null = false;
  bool auto_increment = false;  // also an identity column
  bool hidden = false;
  const Expr* default_value = nullptr;  // may be left out unless it calls nextval
  const Query* generated = nullptr;     // SELECT expression
  bool generated_unreadable = false;
  bool first = false;
  Name after;
};

// With no type, in a PostgreSQL partition or typed table, it only adds options to a column that is already there.
struct AddColumn {
  ColumnSpec column;
  bool if_not_exists = false;
};

struct DropColumn {
  Name name;
  bool cascade = false;
};

struct RenameColumn {
  Name from;
  Name to;
};

// MySQL's CHANGE and MODIFY.
struct RedefineColumn {
  Name from;
  ColumnSpec column;
};

enum class ColumnProperty : uint8_t { Type, NotNull, Default, AutoIncrement, Generated, Hidden };

// Takes one property from `column`, which also has the name.
struct AlterColumn {
  ColumnProperty property = ColumnProperty::Type;
  ColumnSpec column;
};

// A primary key, a unique constraint or, as the one part of an AlterTable, CREATE UNIQUE INDEX.
struct AddKey {
  Name name;
  List<Name> columns;  // an expression or a prefix has an empty text
  bool primary = false;
  bool replaces = false;  // SQLite's ON CONFLICT REPLACE
  bool partial = false;   // has a WHERE
  bool is_index = false;
  Name using_index;
};

enum class KeyAction : uint8_t { None, Cascade, SetNull, SetDefault };

struct AddForeignKey {
  Name name;
  List<Name> columns;
  Path parent;
  List<Name> parent_columns;  // none means its primary key
  KeyAction on_delete = KeyAction::None;
  KeyAction on_update = KeyAction::None;
  List<Name> cleared_on_delete;
};

// MySQL names keys and foreign keys apart, and calls a primary key PRIMARY.
enum class ConstraintKind : uint8_t { Any, Key, ForeignKey };

struct DropConstraint {
  Name name;
  ConstraintKind kind = ConstraintKind::Any;
  bool cascade = false;
};

struct RenameConstraint {
  Name from;
  Name to;
};

struct Like {
  Path table;
  bool defaults = false;
  bool generated = false;
  bool identity = false;
  bool keys = false;
};

// INHERITS, INHERIT and PARTITION OF. ATTACH PARTITION arrives as an AlterTable of the partition.
struct AddParent {
  Path parent;
  bool partition = false;
};

// NO INHERIT; DETACH PARTITION likewise.
struct DropParent {
  Path parent;
};

// A view's security_invoker, or SQL SECURITY.
struct SetRights {
  bool as_caller = false;
};

using TablePart = std::variant<AddColumn, DropColumn, RenameColumn, RedefineColumn, AlterColumn, AddKey, AddForeignKey,
                               DropConstraint, RenameConstraint, Like, AddParent, DropParent, SetRights>;

// ---- Changes

enum class IfExists : uint8_t { Fail, Skip, Replace };

// Also a foreign table, and SELECT INTO.
struct CreateTable {
  Path name;
  List<TablePart> parts;
  IfExists if_exists = IfExists::Fail;
  bool temporary = false;
  Path of_type;
  bool partitioned = false;
  bool from_query = false;
  const Query* query = nullptr;  // null where it cannot be read
  List<Name> query_columns;
  bool without_rowid = false;
  bool strict = false;
  Name module;                              // of a SQLite virtual table
  List<std::string_view> module_arguments;  // as written
};

// Of any relation or composite type.
struct AlterTable {
  Path name;
  List<TablePart> parts;
  bool only = false;
  bool if_exists = false;
};

struct CreateView {
  Path name;
  List<Name> columns;
  const Query* query = nullptr;  // null where it cannot be read
  IfExists if_exists = IfExists::Fail;
  bool temporary = false;
  bool materialized = false;
  bool as_caller = false;
  std::string_view text;  // of the query
};

struct CreateSequence {
  Path name;
};

struct CreateSchema {
  Name name;
};

struct CreateExtension {
  Name name;
  Name schema;
};

enum class TypeForm : uint8_t { Enum, Domain, Composite, Other };

struct CreateType {
  Path name;
  TypeForm form = TypeForm::Other;
  TypeName base;  // of a domain
  List<ColumnSpec> fields;
};

// A column of RETURNS TABLE is Out.
enum class ParameterMode : uint8_t { In, Out, InOut, Variadic };

struct Parameter {
  Name name;
  TypeName type;
  ParameterMode mode = ParameterMode::In;
  bool has_default = false;
};

// Also a procedure, and an aggregate, whose code is opaque unless it is `SELECT f(NULL)` for each function that it
// names.
struct CreateFunction {
  Path name;
  List<Parameter> parameters;
  TypeName returns;
  bool returns_set = false;
  bool procedure = false;
  bool aggregate = false;
  IfExists if_exists = IfExists::Fail;
  Code code;
  bool sql_language = false;
  bool bound_at_creation = false;  // BEGIN ATOMIC, or RETURN expression
  bool as_caller = true;
  List<std::string_view> search_path;  // of its SET clause
};

struct AlterFunction {
  Path name;
  std::optional<List<TypeName>> argument_types;
  std::optional<bool> as_caller;
  std::optional<List<std::string_view>> search_path;
};

struct CreateOperator {
  std::string_view symbol;
  Path function;
};

// Also a PostgreSQL rule.
struct CreateTrigger {
  Name name;
  Path table;
  IfExists if_exists = IfExists::Fail;
  bool is_rule = false;
  bool on_insert = false;
  bool on_update = false;
  bool on_delete = false;
  bool instead = false;
  bool for_each_row = true;
  List<Name> update_columns;
  List<Name> transition_tables;
  Code code;  // with the WHEN condition
  Path function;
  List<std::string_view> arguments;
};

// Relation is a table, foreign table, view, materialized view or sequence, whichever has the name. View is a view
// alone. Type is also a domain, and Function also an aggregate.
enum class ObjectKind : uint8_t { Relation, View, Index, Schema, Type, Function, Procedure, Trigger, Rule, Extension };

struct Object {
  ObjectKind kind = ObjectKind::Relation;
  Path name;
  Path table;                                    // of a trigger, rule or index, where the statement names it
  std::optional<List<TypeName>> argument_types;  // those passed in
};

// One for each object that a DROP names.
struct Drop {
  Object object;
  bool cascade = false;
  bool temporary_only = false;
};

// RENAME TO, SET SCHEMA, or both. What is empty stays.
struct Rename {
  Object object;
  Name schema;
  Name name;
};

// SET search_path and set_config(); none restores the default. MySQL's USE gives one.
struct SetSearchPath {
  List<std::string_view> schemas;
  bool local = false;
};

// ALTER DATABASE or ALTER ROLE ... SET search_path, which is for later sessions.
struct SetDefaultSearchPath {
  List<std::string_view> schemas;
  bool of_role = false;
};

// SQLite's PRAGMA legacy_alter_table, under which views and triggers do not follow a renamed table.
struct SetLegacyRenames {
  bool on = false;
};

// psql's \c, which starts a new session.
struct Connect {};

// Rollback undoes what followed Begin. ROLLBACK TO a savepoint is Unreadable.
enum class Transaction : uint8_t { Begin, Commit, Rollback };

// Each function or procedure that a SELECT, PERFORM or CALL of the script runs, since it may hold DDL.
struct Invoke {
  Path name;
  List<std::string_view> arguments;  // a string constant's content; empty for any other argument
};

// A statement that changes data, and is not parsed. It may set off routines that hold DDL, or store SQL to be run
// later.
struct Write {
  std::string_view text;
};

struct CreateEventTrigger {
  Path function;
};

// \i and \ir, SOURCE, .read.
struct Include {
  std::string_view path;
};

// A statement that cannot be parsed or expressed here, or dynamic SQL that is not a constant. The replay tells from
// the words of `text` what it may have touched.
struct Unreadable {
  std::string_view reason;  // the parser's message, or such as "dynamic SQL"
  std::string_view text;    // the statement; for dynamic SQL, the expression that builds it
  bool dynamic = false;
  std::string_view context;  // for dynamic SQL, the whole block or body, where its variables get their values
};

struct Change {
  // Of the script's statement, from its first word, in bytes of the script. Only this span and a ColumnSpec's are used.
  Span span;
  std::variant<CreateTable, AlterTable, CreateView, CreateSequence, CreateSchema, CreateExtension, CreateType,
               CreateFunction, AlterFunction, CreateOperator, CreateTrigger, Drop, Rename, SetSearchPath,
               SetDefaultSearchPath, SetLegacyRenames, Connect, Transaction, Invoke, Write, CreateEventTrigger, Include,
               Unreadable, const Lookup*>
      node;
  const Condition* condition = nullptr;  // under which it runs
};

template <class... Kinds>
bool is_any_of(const Change& change) {
  return (std::holds_alternative<Kinds>(change.node) || ...);
}

struct Block {
  List<Change> changes;
};

}  // namespace guard::sql::ddl
