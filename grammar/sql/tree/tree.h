#pragma once

// One tree for queries and DML in every dialect. It keeps what decides a statement's reach, result and bindings, and
// drops what does not, such as sort directions and index hints. No expression, name or subquery is ever dropped.
// Nodes live in an Arena and are never destroyed. Spans count bytes of the parsed text; an empty one marks where a
// token starts, and exact_span() in grammar/sql/front_end.h widens it for a report.

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <variant>

#include "src/base/span.h"

namespace guard::sql {

struct Expr;
struct Query;
struct FromItem;

template <class T>
using List = std::span<const T>;
using Exprs = List<const Expr*>;

// Without quotes or escapes. PostgreSQL's are already folded and cut to 63 bytes; the others keep their case.
struct Name {
  std::string_view text;
  Span span;

  explicit operator bool() const { return !text.empty(); }
};

// A dotted name, outermost part first.
using Path = List<Name>;

struct TypeName {
  Path path;  // the last part is lower case, with single spaces and no modifiers: "int4", "double precision"
  bool has_modifiers = false;
  bool array = false;
};

// ---- Expressions

enum class LiteralKind : uint8_t { Null, Boolean, Integer, Decimal, Float, String, Bytes };

struct Literal {
  LiteralKind kind = LiteralKind::Null;
  std::string_view text;  // a string's content, or a number's digits
  // MySQL's "text", which names a column under ANSI_QUOTES.
  bool may_be_column = false;
};

struct DefaultValue {};

enum class PlaceholderStyle : uint8_t { Dollar, Question, NumberedQuestion, Named };

struct Placeholder {
  PlaceholderStyle style = PlaceholderStyle::Dollar;
  uint32_t number = 0;  // as written, saturating; for `?`, its place among them from 1; 0 when named
};

struct ColumnRef {
  Path path;
};

// `*` or `t.*`. The star of count(*) is not one: that call has no arguments.
struct Star {
  Path qualifier;
};

// PostgreSQL's `(base).field`, and `(base).*` with no field.
struct FieldAccess {
  const Expr* base = nullptr;
  Name field;
};

enum class CallForm : uint8_t {
  Plain,
  // Spelt with the grammar's own keywords, so no user function can answer: CURRENT_DATE, EXTRACT(... FROM ...).
  Keyword,
  // Spelt so that MySQL may call a stored function of that name: `sum (x)`.
  MaybeStored,
};

// Every call, keyword forms included, and whatever acts as one: NEXT VALUE FOR is nextval, x REGEXP y in SQLite is
// regexp. The name is always held against the built-ins.
struct Call {
  Path name;
  Exprs arguments;
  Exprs clauses;  // of ORDER BY, WITHIN GROUP, FILTER and OVER
  CallForm form = CallForm::Plain;
  bool windowed = false;
};

enum class Operator : uint8_t {
  And,  // any number of operands, as for Or
  Or,
  Not,
  Equal,       // only a plain `=` (or SQLite's `==`) between two operands
  Compare,     // <>, <, <=, >, >=, BETWEEN and their negations
  Test,        // never NULL: IS [NOT] NULL, IS [NOT] TRUE, IS [NOT] DISTINCT FROM, <=>
  In,          // the first operand is tested against the rest, or against one Subquery of kind Rows; also = ANY (query)
  NotIn,       // likewise
  Quantified,  // `a op ANY (b)` or ALL, where b is an array or a Subquery of kind Rows
  Match,       // LIKE, ILIKE, SIMILAR TO, GLOB and their negations, with any ESCAPE as a third operand
  Arithmetic,  // + - * / %, with one operand or two
  Concat,      // || where it joins values
  Row,         // (a, b), ROW(a), and a grouping set
  Array,       // ARRAY[a, b]
  Subscript,   // the base, then its indices
  Collate,
  Other,  // any other operator or keyword form that calls no function by name: ->>, &, XOR, INTERVAL 1 DAY
};

struct Operation {
  Operator op = Operator::Other;
  Exprs operands;
  // The operator as written, where it is a symbol. PostgreSQL's are held against the built-ins, so the front end gives
  // every one, that of ORDER BY ... USING included.
  Path symbol;
};

struct When {
  const Expr* condition = nullptr;
  const Expr* result = nullptr;
};

struct Case {
  const Expr* subject = nullptr;
  List<When> branches;
  const Expr* otherwise = nullptr;
};

// Also a typed literal: DATE '2024-01-31'.
struct Cast {
  const Expr* operand = nullptr;
  TypeName type;
};

enum class SubqueryKind : uint8_t { Scalar, Exists, Array, Rows };

// SQLite's `x IN t` and MySQL's `TABLE t` arrive as `SELECT * FROM t`.
struct Subquery {
  SubqueryKind kind = SubqueryKind::Scalar;
  const Query* query = nullptr;
};

// MySQL's @name and @@name, and `@name := value`.
struct Variable {
  Name name;
  bool system = false;
  const Expr* assigned = nullptr;
};

// MySQL's VALUES(column) in ON DUPLICATE KEY UPDATE.
struct InsertedValue {
  Path column;
};

struct Expr {
  Span span;
  std::variant<Literal, DefaultValue, Placeholder, ColumnRef, Star, FieldAccess, Call, Operation, Case, Cast, Subquery,
               Variable, InsertedValue>
      node;
};

// ---- FROM

struct Alias {
  Name name;
  List<Name> columns;
};

struct TableRef {
  Path name;
  Alias alias;
  bool only = false;
  Exprs arguments;  // of TABLESAMPLE (whose method, unless built in, is a Call) and FOR SYSTEM_TIME
};

struct DerivedTable {
  const Query* query = nullptr;
  Alias alias;
  bool lateral = false;
};

struct ColumnDefinition {
  Name name;
  TypeName type;
};

// A function in FROM. ROWS FROM has several. JSON_TABLE and XMLTABLE are a Keyword call with all their expressions as
// arguments and all their columns, nested ones too, in `columns`.
struct TableFunction {
  struct Entry {
    const Expr* call = nullptr;
    List<ColumnDefinition> columns;
  };
  List<Entry> entries;
  Alias alias;
  bool with_ordinality = false;
};

enum class JoinKind : uint8_t { Inner, Left, Right, Full };

struct Join {
  JoinKind kind = JoinKind::Inner;
  const FromItem* left = nullptr;
  const FromItem* right = nullptr;
  const Expr* on = nullptr;
  List<Name> using_columns;
  std::optional<Span> natural;
  Name using_alias;
  Alias alias;
};

// SQLite's comma is a join like any other, so there the FROM list has one item.
struct FromItem {
  Span span;
  std::variant<TableRef, DerivedTable, TableFunction, Join> node;
};

using From = List<const FromItem*>;

// ---- Queries and writes

struct Output {
  const Expr* value = nullptr;
  Name alias;
  // The name that the engine gives an unaliased expression that is not a column, where the front end is sure of it.
  std::string_view implied_name;
};

struct Select {
  List<Output> outputs;
  From from;
  const Expr* where = nullptr;
  Exprs group_by;
  const Expr* having = nullptr;
  Exprs windows;  // every expression of the WINDOW clause
  Exprs distinct_on;
  bool distinct = false;
  bool grouping_sets = false;  // ROLLUP, CUBE or GROUPING SETS
};

struct Values {
  List<Exprs> rows;
};

enum class SetOperator : uint8_t { UnionAll, Union, Intersect, Except };

struct SetOperation {
  SetOperator op = SetOperator::Union;
  const Query* left = nullptr;
  const Query* right = nullptr;
};

// A query in parentheses, where both it and the query around it have clauses.
struct Nested {
  const Query* query = nullptr;
};

// `a = value`, or `(a, b) = value` where the value is a Row or a Subquery. Only MySQL's targets are qualified.
struct Assignment {
  List<Path> targets;
  const Expr* value = nullptr;
  Exprs subscripts;
  bool partial = false;  // sets an element or a field, and keeps the rest
};

// ON CONFLICT, or ON DUPLICATE KEY UPDATE. DO NOTHING has no assignments.
struct Upsert {
  Span span;
  Exprs target;  // the key's columns or expressions
  const Expr* target_where = nullptr;
  Name constraint;
  List<Assignment> assignments;
  const Expr* where = nullptr;
};

// What a write says to do on a duplicate key. Replace is REPLACE and OR REPLACE; Other is any other OR, and IGNORE.
enum class OnConflict : uint8_t { Unstated, Replace, Other };

// MySQL's INSERT ... SET arrives as columns and one row of Values.
struct Insert {
  TableRef table;
  List<Name> columns;
  Exprs subscripts;               // in the column list
  const Query* source = nullptr;  // null for DEFAULT VALUES
  OnConflict on_conflict = OnConflict::Unstated;
  Alias row_alias;  // MySQL's `VALUES (...) AS new`
  List<Upsert> upserts;
  List<Output> returning;
};

// `tables` is the one target; in MySQL it is the whole join, and the assignments say which of its tables are written.
struct Update {
  From tables;
  List<Assignment> assignments;
  From from;
  const Expr* where = nullptr;
  OnConflict on_conflict = OnConflict::Unstated;
  List<Output> returning;
};

// `tables` is the one target; in MySQL's multi-table forms it is the whole join, and `targets` names those written.
struct Delete {
  From tables;
  List<Path> targets;
  From from;  // PostgreSQL's USING
  const Expr* where = nullptr;
  List<Output> returning;
};

enum class MergeAction : uint8_t { Nothing, Insert, Update, Delete };
enum class MergeMatch : uint8_t { Matched, NotMatchedByTarget, NotMatchedBySource };

struct MergeBranch {
  MergeMatch match = MergeMatch::Matched;
  MergeAction action = MergeAction::Nothing;
  const Expr* condition = nullptr;
  List<Assignment> assignments;
  List<Name> columns;
  Exprs values;  // empty for DEFAULT VALUES
};

struct Merge {
  TableRef table;
  const FromItem* source = nullptr;
  const Expr* on = nullptr;
  List<MergeBranch> branches;
  List<Output> returning;
};

struct Cte {
  Name name;
  List<Name> columns;
  const Query* query = nullptr;
  List<Name> compared_columns;  // those that SEARCH and CYCLE name
  List<Name> added_columns;     // those that SEARCH and CYCLE add
};

// FOR UPDATE, FOR SHARE and their kin.
struct RowLock {
  Span span;
  List<Path> tables;    // OF; none means all
  bool shared = false;  // MySQL's FOR SHARE and LOCK IN SHARE MODE
};

struct Query {
  Span span;  // of the keyword that opens the body: SELECT, UPDATE
  std::variant<Select, Values, SetOperation, Nested, Insert, Update, Delete, Merge> body;
  List<Cte> ctes;
  bool recursive = false;
  Exprs order_by;
  const Expr* limit = nullptr;
  const Expr* offset = nullptr;
  List<RowLock> locks;
  std::optional<Span> into;
};

}  // namespace guard::sql
