#pragma once

// Everything that a statement can touch. Rules, inspect, diff and role read this and never the SQL.
// Every span lies in the statement's own text; for what is reached indirectly, it marks where the route starts.

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "src/base/source.h"
#include "src/base/value_type.h"

namespace guard {

// As the catalog spells it, or as written when there is no catalog. The schema is empty where it is not known.
struct TableName {
  std::string schema;
  std::string name;

  std::string qualified() const { return schema.empty() ? name : schema + "." + name; }
  friend auto operator<=>(const TableName&, const TableName&) = default;
};

// An index into Reach::steps, or `direct` for what the statement itself names.
using Route = uint32_t;
inline constexpr Route direct = std::numeric_limits<Route>::max();

enum class StepKind : uint8_t { View, Function, Trigger, Cascade, GeneratedColumn, ContentTable, Inheritance };

// One hop of a route: through this view, this trigger.
struct Step {
  StepKind kind = StepKind::View;
  std::string name;
  Location defined_at;
  Route from = direct;
  // The engine checks what lies past this hop against the caller's privileges, not the owner's.
  bool as_caller = false;
  // The policy names this trigger or function, and so vouches for all that lies past it.
  bool trusted = false;
};

// Where an entry of the reach comes from.
struct Origin {
  Span span;
  Route route = direct;
};

enum class TableOp : uint8_t { Read, Lock, Insert, Update, Delete };

constexpr bool is_write(TableOp op) { return op != TableOp::Read && op != TableOp::Lock; }

// One use of a table or view. The target of a write has one for each kind of write, and none for Read.
struct TableUse {
  TableName table;
  TableOp op = TableOp::Read;
  Origin origin;
  std::string alias;    // what the SQL calls it
  Location defined_at;  // with a schema
  bool view = false;
  bool system = false;
  bool shared_lock = false;    // a Lock that MySQL grants with no more than SELECT
  bool read_by_alias = false;  // a MySQL expression names one of its columns by the alias of an output
};

enum class ColumnOp : uint8_t { Read, Insert, Update, Erase };
enum class ColumnVia : uint8_t {
  Name,
  Star,
  WholeRow,
  AliasList,
  Join,
  ImplicitInsertList,
  Replace,
  QuotedString,     // MySQL's "text", which is a name under ANSI_QUOTES and takes no privilege otherwise
  TriggerRow,       // NEW or OLD, which take no privilege
  UnreadMigration,  // a column that the schema does not show could be derived from this one
};

struct ColumnUse {
  uint32_t table = 0;  // an index into Reach::tables
  std::string column;  // empty where it could be any column of the table
  ColumnOp op = ColumnOp::Read;
  ColumnVia via = ColumnVia::Name;
  Origin origin;
  // False where the name may belong to another table instead.
  bool certain = true;
  bool maybe_key = false;  // `rowid` or the like, where no schema says which column that is
  Location defined_at;
  ValueType type;
};

enum class FunctionTrust : uint8_t {
  Harmless,   // a built-in on the allow-list
  Analysed,   // in the schema, and its body is part of this reach
  Dangerous,  // any other built-in
  Opaque,     // in the schema, but not plain SQL; what could be read of its body is part of this reach
  Unknown,
};

struct FunctionUse {
  std::string schema;
  std::string name;
  FunctionTrust trust = FunctionTrust::Unknown;
  Origin origin;
  Location defined_at;
  bool maybe_stored = false;  // a built-in's name, spelt so that MySQL may call a stored function
};

struct TriggerUse {
  std::string name;
  Origin origin;
  Location defined_at;
  bool opaque = false;
};

// A sequence that a column's default draws from.
struct SequenceUse {
  TableName sequence;
  Origin origin;
};

// A type that a PostgreSQL statement names, and that may be the schema's own.
struct TypeUse {
  TableName type;
  Origin origin;
};

enum class EffectKind : uint8_t { Insert, Update, Delete, Replace, Merge, RowLock, Into, AssignVariable, ReadVariable };

struct Effect {
  EffectKind kind = EffectKind::Insert;
  Origin origin;
  // For Update, Delete and Merge: the filter names a column of the statement's own tables.
  bool bounded = true;
  bool has_filter = true;
  bool in_cte = false;
  bool upsert = false;         // an Insert that may update instead
  uint32_t listed_rows = 0;    // of an Insert or Replace; 0 where a query supplies them
  uint32_t joined_tables = 0;  // the tables and views before SET, where an Update has more than one item there
  std::string name;            // of a variable
};

enum class PlaceholderMark : uint8_t { Dollar, Question, NumberedQuestion, Named };
enum class PlaceholderRole : uint8_t { Value, Limit, Offset, InListItem, NullTest };

struct PlaceholderUse {
  uint32_t number = 0;
  PlaceholderMark mark = PlaceholderMark::Dollar;
  PlaceholderRole role = PlaceholderRole::Value;
  Span span;
  ValueType expected;  // what its place calls for
  bool cast = false;   // `expected` comes from a cast around it
};

enum class ScopeFault : uint8_t {
  Unfiltered,
  ParamMissing,
  ParamNotPinned,
  ParamCoerced,
  InsertsOtherValue,
  ChangesColumn,
  OverwritesOtherRow,
};

// A use of a `scope` table, and whether it is confined.
struct ScopedUse {
  uint32_t table = 0;  // an index into Reach::tables
  std::string column;
  std::string param;
  Location scope_entry;
  Origin origin;
  std::optional<ScopeFault> fault;
};

enum class ProblemKind : uint8_t {
  Syntax,
  MultipleStatements,
  StatementKind,
  Placeholder,
  Unsupported,
  UnknownTable,
  UnknownColumn,
};

// Something that kept the analysis from vouching for the statement.
struct Problem {
  ProblemKind kind = ProblemKind::Unsupported;
  Origin origin;
  std::string message;
  std::string help;
  std::string suggestion;  // a name to put in the span's place
  Location cause;          // in the schema
};

enum class DoubtKind : uint8_t {
  LetterCase,      // of a table or alias, in MySQL
  OuterSortKey,    // an outer query's name in SQLite's ORDER BY or GROUP BY
  PastRightJoin,   // the left side of a RIGHT JOIN, named from its right side in MySQL
  HavingUnlisted,  // in MySQL's HAVING, a column that is neither selected nor grouped
};

// A name that is judged by what it could reach, although the server may not find it.
struct DoubtfulName {
  DoubtKind kind = DoubtKind::LetterCase;
  Span span;
  std::string name;
  std::string declared;  // for LetterCase
};

struct ResultColumn {
  std::string name;  // empty where only the engine knows it
  ValueType type;
  bool nullable = true;
  Span span;
};

struct Reach {
  std::vector<Problem> problems;
  std::vector<Step> steps;
  std::vector<TableUse> tables;
  std::vector<ColumnUse> columns;
  std::vector<FunctionUse> functions;
  std::vector<TriggerUse> triggers;
  std::vector<SequenceUse> sequences;
  std::vector<TypeUse> types;
  std::vector<Effect> effects;
  std::vector<PlaceholderUse> placeholders;
  std::vector<ScopedUse> scoped;
  std::vector<DoubtfulName> doubtful_names;

  std::vector<ResultColumn> result;
  // False where a `*` covers columns that are not known, so that `result` is not the whole list.
  bool result_complete = true;
  bool returns_rows = false;
  // Whether the row of a subquery, CTE or join is used as one value, so that any `*` may end up inside a value.
  bool packs_derived_row = false;
  // False where there was no tree to resolve, so that `problems` is all there is.
  bool resolved = false;

  bool writes() const;  // at any depth, by any route
  bool locks_rows() const;
  bool trusted(Route route) const;
  // The last hop of this kind on the route, or null.
  const Step* hop(Route route, StepKind kind) const;
  // Whether it calls a function that may write for all we know, such as an allowed nextval.
  bool calls_unanalysed() const;
};

}  // namespace guard
