#pragma once

// What the database would know after running the schema files. Immutable once loaded, and shared between threads.

#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "grammar/sql/ddl/change.h"
#include "grammar/sql/tree/qualified_name.h"
#include "grammar/sql/tree/tree.h"
#include "src/base/dialect.h"
#include "src/base/source.h"
#include "src/base/text.h"
#include "src/base/value_type.h"

namespace guard::catalog {

// A point in the replay. A definition keeps meaning what its names meant then, as far as its engine keeps it so.
using Moment = uint32_t;
inline constexpr Moment latest = std::numeric_limits<Moment>::max();

// Where and when the names of some SQL are looked up.
struct Viewpoint {
  Moment moment = latest;
  std::vector<std::string> search_path;  // empty for the engine's default
};

// SQL that the schema holds. A lone expression is `SELECT expression`.
struct Body {
  // A view has one. A routine has one for each statement and each expression in it, without INTO and control flow.
  std::vector<const sql::Query*> statements;
  std::vector<std::string> variables;         // a routine's parameters and locals
  std::vector<std::string> assigned_columns;  // what a trigger sets in NEW
  Viewpoint viewpoint;
  // Some of it could not be read, so it may do anything: dynamic SQL, another language.
  bool opaque = false;
  std::string text;  // as written: a view's query, or a routine's body
};

// All that it points at lives as long as the catalog.
struct Column {
  std::string name;
  Location location;
  std::string_view declared_type;
  const Body* generated = nullptr;
  const sql::QualifiedName* sequence = nullptr;  // that its default calls nextval on; not an identity column's
  ValueType type;
  bool type_enforced = true;  // false in SQLite, but for STRICT tables and the rowid
  bool not_null = false;
  bool hidden = false;  // skipped by `*` and by an INSERT with no column list
  bool auto_increment = false;
};

// A quick hash that is the same for any names that the engine could take for the same.
inline uint32_t name_key(Dialect dialect, std::string_view name) {
  const auto hash = [](std::string_view text) -> uint32_t {
    if (text.empty()) return 0;
    const auto letter = [&](size_t at) -> uint32_t { return static_cast<uint8_t>(text[at] | 0x20); };
    const size_t size = text.size();
    return letter(0) << 24 | letter(size / 2) << 16 | letter(size - 1) << 8 | static_cast<uint8_t>(size);
  };
  return is_mysql_family(dialect) && !is_ascii(name) ? hash(fold_name(name)) : hash(name);
}

// A column under the name that it had at some moment.
struct NamedColumn {
  std::string_view name;
  const Column* column = nullptr;
};

// A primary key, unique constraint or unique index.
struct Key {
  std::string name;
  std::vector<const Column*> columns;  // those that it holds whole, and not as a prefix or in an expression
  bool primary = false;
  bool replaces = false;  // SQLite's ON CONFLICT REPLACE
  bool partial = false;   // unique only among some rows, or over more than `columns`
};

struct Relation;

using KeyAction = sql::ddl::KeyAction;

struct ForeignKey {
  std::string name;
  Location location;
  const Relation* child = nullptr;
  std::vector<const Column*> child_columns;
  std::vector<const Column*> parent_columns;
  KeyAction on_delete = KeyAction::None;
  KeyAction on_update = KeyAction::None;
  std::vector<const Column*> cleared_on_delete;  // of `ON DELETE SET NULL (a)`; none means all
};

// Also a PostgreSQL rule.
struct Trigger {
  std::string name;
  Location location;
  bool on_insert = false;
  bool on_update = false;
  bool on_delete = false;
  bool instead = false;
  std::vector<const Column*> update_columns;  // UPDATE OF; none means any
  std::vector<std::string> transition_tables;
  Body body;  // with the WHEN condition, and with its function's body as last defined
  bool as_caller = false;
};

enum class RelationKind : uint8_t { Table, View, MaterializedView, Sequence };

struct Relation {
  RelationKind kind = RelationKind::Table;
  std::string schema;
  std::string name;
  Location location;
  std::vector<const Column*> columns;  // a view's match its query's by position
  std::vector<uint32_t> column_keys;   // the name_key() of each; none until the catalog is loaded

  std::optional<Body> query;  // of a view
  bool as_caller = false;     // a view with invoker's rights

  std::vector<Key> keys;
  std::vector<ForeignKey> referenced_by;
  std::vector<Trigger> triggers;
  std::vector<const Relation*> parents;  // by partitioning or inheritance
  std::vector<const Relation*> children;
  bool is_partition = false;
  // The table whose same-named columns a SQLite full-text table shows, or that a shadow table stores.
  const Relation* content = nullptr;
  std::string content_rowid;  // the column of `content` that holds its rowids, where one is named
  bool shadow = false;
  bool has_rowid = false;
  bool is_virtual = false;

  // A statement that could not be read may have changed its columns, so it may have others and lack these.
  Location uncertain_columns;
  // Such a statement may have made it a view over anything, or given it triggers or cascades.
  Location uncertain_reads;
  Location uncertain_writes;
  // Where it is instead, if the migration that created it ran on another of the default search paths.
  std::vector<std::string> other_schemas;
};

struct Function {
  std::string schema;
  std::string name;
  Location location;
  size_t required_arguments = 0;
  size_t most_arguments = 0;
  ValueType returns;
  bool returns_set = false;
  bool aggregate = false;
  std::vector<Column> result_columns;         // OUT parameters, RETURNS TABLE, or a composite type's fields
  const Relation* result_relation = nullptr;  // RETURNS [SETOF] a table's row type
  const Relation* row_argument = nullptr;     // the table whose row type its first parameter has
  Body body;
  bool sql_language = false;  // false for PL/pgSQL and other procedural bodies
  bool as_caller = true;
};

class Catalog {
 public:
  virtual ~Catalog() = default;

  virtual Dialect dialect() const = 0;
  // Where an unqualified name lands: "public" unless the schema says otherwise, "main", or MySQL's database (empty if
  // the files never name it).
  virtual std::string_view default_schema() const = 0;
  // The schemas that a statement's unqualified names are looked up in, from the default one on.
  virtual std::span<const std::string> search_path() const = 0;

  // `schema` is empty for an unqualified name. Both are matched by the dialect's case rules.
  virtual const Relation* find_relation(std::string_view schema, std::string_view name,
                                        const Viewpoint& viewpoint) const = 0;
  // For SQL written at a moment other than `latest`. With `for_star`, those that its `*` stands for, in the
  // same order.
  virtual std::vector<NamedColumn> columns_at(const Relation& relation, Moment moment, bool for_star) const = 0;
  // Every overload.
  virtual std::vector<const Function*> find_functions(std::string_view schema, std::string_view name,
                                                      const Viewpoint& viewpoint) const = 0;
  // The functions behind every operator that the schema defines with this symbol; null for one that it lacks.
  virtual std::vector<const Function*> find_operators(std::string_view symbol) const = 0;
  // An enum, domain or composite type.
  virtual std::optional<ValueType> find_type(std::string_view schema, std::string_view name) const = 0;
  virtual bool has_extension(std::string_view name) const = 0;

  virtual const std::vector<const Relation*>& relations() const = 0;
  virtual const std::vector<const Function*>& functions() const = 0;
  // A statement that could not be read, and may have created a relation of this name.
  virtual Location may_have_created(std::string_view name) const = 0;
};

}  // namespace guard::catalog
