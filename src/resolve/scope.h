#pragma once

// What names can stand for while a statement is resolved. The Context owns all of it.

#include <span>
#include <string_view>

#include "src/catalog/catalog.h"
#include "src/model/reach.h"
#include "src/resolve/confinement.h"
#include "src/resolve/memory.h"

namespace guard::resolve {

struct Deferred;
struct Range;
struct Scope;
struct Table;

// PostgreSQL's sum() gives an integer for the narrow ones and a decimal for bigint.
enum class IntegerWidth : uint8_t { Unknown, Narrow, Wide };

// What is known of an expression's value.
struct Value {
  ValueType type;      // certain
  ValueType declared;  // intended, though SQLite may not enforce it
  IntegerWidth width = IntegerWidth::Unknown;
  bool nullable = true;
  bool never_null = false;  // whatever its inputs are, as count() is
  bool adaptable = false;   // NULL, or a PostgreSQL string literal: it takes the type of its neighbours
  bool padded = false;      // may be NULL although `var` is fixed
  Var var = no_var;
  int32_t placeholder = -1;  // its index in Reach::placeholders, if it is one

  // If it is just a column: the FROM item that it comes from, and the stored column behind it.
  Range* range = nullptr;
  Table* table = nullptr;
  const catalog::Column* column = nullptr;
};

struct Field {
  std::string_view name;  // empty where only the engine knows it
  Value value;
  Deferred* deferred = nullptr;
  bool stored = false;   // reading it reads value.table; a computed field's reads are recorded already
  bool hidden = false;   // from `*`
  bool assumed = false;  // it very likely exists, but the schema does not vouch for it
};

// How a name came to touch a column.
struct Touch {
  Span span;
  ColumnVia via = ColumnVia::Name;
  bool certain = true;
};

// The reads behind one column of a view. They count only if that column is used.
struct Deferred {
  struct Read {
    Field field;
    Touch touch;
    Route route = direct;
  };

  explicit Deferred(Memory memory) : reads(memory) {}

  Vec<Read> reads;
  bool used = false;
};

// The result of a query.
struct Shape {
  explicit Shape(Memory memory) : fields(memory), spans(memory), blocks(memory) {}

  Vec<Field> fields;
  Vec<Span> spans;     // one for each field
  bool open = false;   // there are more columns, at unknown positions
  Vec<Scope*> blocks;  // the SELECTs that its rows come from
};

// A CTE or view, resolved once for any number of references.
struct Shared {
  explicit Shared(Memory memory) : gates(memory) {}

  const Shape* shape = nullptr;
  Vec<Var> gates;  // one for each field: a filter reaches inside only if every reference has it
};

// The Vars of one set of rows, by column name.
using Rows = Map<std::string_view, Var>;

// One use of a table or view.
struct Table {
  explicit Table(Memory memory) : kin(memory), traced(memory), gates(memory) {}

  uint32_t use = 0;  // in Reach::tables
  const catalog::Relation* relation = nullptr;
  Rows* rows = nullptr;
  Shared* view = nullptr;
  Table* content = nullptr;
  Vec<Table*> kin;  // the parents and partitions that hold the same rows
  Vec<const catalog::Column*> traced;
  Map<const catalog::Column*, Var> gates;  // for rows that a trigger or cascade gets from several writes
  uint8_t ops = 0;                         // a bit for each TableOp recorded
  bool trigger_row = false;
};

// One FROM item. A join has both sides, and only its merged columns as fields, until an alias list renames them all.
struct Range {
  explicit Range(Memory memory) : fields_(memory) {}

  Vec<Field>& fields() {
    if (lazy) list_columns();
    return fields_;
  }
  size_t width() const { return lazy ? table->relation->columns.size() : fields_.size(); }
  bool is_join() const { return left != nullptr; }

  std::string_view name;
  Table* table = nullptr;
  const Shape* subquery = nullptr;
  Range* left = nullptr;
  Range* right = nullptr;
  Range* using_alias = nullptr;

  bool lazy = false;  // its fields are its table's columns, and are not listed until all of them are asked for
  bool aliased = false;
  bool open = false;            // it may have other columns
  bool qualified_only = false;  // `excluded`, NEW and OLD
  bool padded = false;          // on the nullable side of an outer join
  bool renamed = false;
  bool positions_unknown = false;  // renamed while open, so that its other names prove nothing
  bool from_function = false;
  bool awaits_right_join = false;  // on the left of one whose right side is being resolved
  bool right_first = false;        // in `*`, as after a RIGHT JOIN of MySQL's that is NATURAL or has USING
  bool merges_unknown = false;     // a NATURAL join of columns that are not all known

 private:
  void list_columns();

  Vec<Field> fields_;
};

// An ON condition or a table function's argument. SQLite resolves them as it does WHERE: against the whole FROM clause
// and the outputs' aliases.
struct Postponed {
  const sql::Expr* expr = nullptr;
  std::span<Range* const> filtered;
  bool condition = true;
};

struct Cte {
  enum class State : uint8_t { Waiting, Resolving, Resolved };

  explicit Cte(Memory memory) : shared(memory), hypotheses(memory), free_names(memory) {}

  const sql::Cte* definition = nullptr;
  Scope* scope = nullptr;         // in which its body is resolved
  Deferred* deferring = nullptr;  // where it is defined, which need not be where it is first named
  State state = State::Waiting;
  Shared shared;
  const Shape* anchor = nullptr;  // its first arm, which a recursive reference takes its columns from
  bool recursive = false;
  Vec<Var> hypotheses;  // one for each field, if it is recursive
  Vec<sql::Path> free_names;
};

// One level of names. Levels chain outward.
struct Scope {
  Scope(Memory memory, Scope* outer_scope) : outer(outer_scope), ranges(memory), postponed(memory) {}

  Scope* outer;
  Scope* block = this;  // the SELECT or write that it belongs to
  Vec<Range*> ranges;
  Vec<Postponed> postponed;
  std::span<Cte* const> ctes;
  std::span<Range* const> transition_tables;
  const Shape* outputs = nullptr;        // aliases that a name may also mean
  Vec<sql::Path>* free_names = nullptr;  // collects the names that look beyond this level
  Range* inserted = nullptr;             // the row that MySQL's VALUES(column) reads
  const sql::Select* having =
      nullptr;                    // while its HAVING is resolved in MySQL, where outputs come first outside aggregates
  bool sorting = false;           // in SQLite's ORDER BY or GROUP BY, from which older versions look no further out
  bool grouping_by_name = false;  // a GROUP BY key that is just a name is being resolved
  bool anchors_names = false;     // its free names bind here, and are collected only as a precaution
  bool hides_outer_ctes = false;  // from the CTE that is resolved in it
  bool lenient = false;           // a name that nothing matches is a variable, not a fault
  bool hides_values = false;      // its columns are still being set, so nothing is known of them
  bool blurred = false;           // the engine may not see all of `ranges`, so no match is certain

  bool referenced = false;
  bool aggregates = false;  // an output row may depend on other rows than its own
};

}  // namespace guard::resolve
