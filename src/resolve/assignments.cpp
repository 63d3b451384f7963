#include "src/resolve/assignments.h"

#include <fmt/core.h>

#include <algorithm>

#include "src/resolve/doubts.h"
#include "src/resolve/expressions.h"
#include "src/resolve/fields.h"
#include "src/resolve/names.h"
#include "src/resolve/outputs.h"
#include "src/resolve/reads.h"
#include "src/resolve/tables.h"
#include "src/resolve/tenancy.h"
#include "src/resolve/unknown_names.h"

namespace guard::resolve {
namespace {

using catalog::Column;
using catalog::Key;

bool is_default(const sql::Expr* expr) {
  return expr != nullptr && std::holds_alternative<sql::DefaultValue>(expr->node);
}

// Adds every stored column that `path` could name.
void add_targets(Context& context, sql::Path path, std::span<Range* const> targets, Vec<Written>& written) {
  Scope scope(context.memory, nullptr);
  // Each table is asked on its own, since USING must not merge what is written.
  for (Range* range : targets) for_each_leaf(*range, [&](Range& leaf) { scope.ranges.push_back(&leaf); });
  const Lookup lookup = look_up(context, path, scope);
  if (lookup.candidates.empty()) report_unknown_column(context, path, targets);
  if (!lookup.candidates.empty()) doubt_column(context, path, lookup, scope);
  for (const Lookup::Candidate& candidate : lookup.candidates) {
    if (!candidate.field.stored) {
      context.problem(ProblemKind::Unsupported, span_of(path),
                      fmt::format("`{}` may be a column of a subquery, which cannot be written", spelling_of(path)),
                      "put its table's name before it");
      continue;
    }
    written.push_back(
        {candidate.field, {.span = span_of(path), .certain = lookup.candidates.size() == 1}, context.graph.add()});
  }
}

void store(Context& context, const Value& value, const Written& target, Var into) {
  expect(context, value, target.field.value.declared);
  context.graph.imply(value.padded ? no_var : value.var, into);
}

// The value for each target of one assignment. Those that cannot be told apart are left unknown.
Vec<Value> assigned_values(Context& context, const sql::Assignment& assignment, Scope& scope) {
  const auto* row = std::get_if<sql::Operation>(&assignment.value->node);
  const bool listed = assignment.targets.size() > 1 && row != nullptr && row->op == sql::Operator::Row &&
                      std::ranges::none_of(row->operands, [](const sql::Expr* item) { return spreads(*item); });
  Vec<Value> values = resolve_each(context, listed ? row->operands : sql::Exprs(&assignment.value, 1), scope);
  if (assignment.partial || values.size() != assignment.targets.size()) values.assign(assignment.targets.size(), {});
  return values;
}

Vec<Written> implicit_columns(Context& context, Range& target, const NewRows& rows, Span span) {
  Vec<Written> written(context.memory);
  const size_t width = rows.rows.empty() ? 0 : rows.rows.front().size();
  if (rows.width_known && width == 0) return written;
  const Touch touch{span, ColumnVia::ImplicitInsertList};
  if (target.open) written.push_back({{.value = {.table = target.table}, .stored = true}, touch});
  for (const Field& field : target.fields()) {
    if (field.hidden || field.value.column == nullptr || (context.sqlite() && field.value.column->generated)) continue;
    if (target.open || !rows.width_known || written.size() < width) written.push_back({field, touch});
  }
  return written;
}

// SQLite lets an INSERT list a column twice, also as `rowid`.
bool may_be_repeated(Context& context, const Written& column, std::span<const Written> all) {
  context.spend(all.size(), column.touch.span);
  return std::ranges::any_of(all, [&](const Written& other) {
    const std::string_view name = stored_name(other.field);
    return &other != &column && (match_column(context.dialect(), name, stored_name(column.field)) != Match::No ||
                                 may_mean_key(context, *other.field.value.table, name));
  });
}

// A key cannot collide if the engine makes up one of its values, or if an UPDATE leaves all of them be.
bool can_collide(const Key& key, const Change& change) {
  const auto is_set = [&](const Column* column) {
    return std::ranges::any_of(change.columns, [&](const Written& each) {
      return each.field.value.column == column || each.field.value.column == nullptr;
    });
  };
  if (change.op == TableOp::Update) {
    return !key.primary ||
           std::ranges::any_of(key.columns, [&](const Column* column) { return column->generated || is_set(column); });
  }
  return std::ranges::none_of(key.columns,
                              [&](const Column* column) { return column->auto_increment && !is_set(column); });
}

}  // namespace

void assign(Context& context, sql::List<sql::Assignment> assignments, std::span<Range* const> targets, Scope& scope,
            sql::OnConflict on_conflict, Span span) {
  Vec<Written> written(context.memory);
  Vec<size_t> ends(context.memory);
  written.reserve(assignments.size());
  ends.reserve(assignments.size());
  for (const sql::Assignment& assignment : assignments) {
    const auto* row = std::get_if<sql::Operation>(&assignment.value->node);
    const bool defaulted =
        is_default(assignment.value) || (row != nullptr && std::ranges::any_of(row->operands, is_default));
    for (const sql::Path path : assignment.targets) {
      const size_t first = written.size();
      add_targets(context, path, targets, written);
      ends.push_back(written.size());
      for (Written& each : std::span(written).subspan(first)) {
        each.defaulted = defaulted;
        if (assignment.partial) read_field(context, each.field, each.touch);
      }
    }
  }
  for (Range* range : targets) {
    for_each_leaf(*range, [&](const Range& leaf) {
      context.spend(written.size(), span);
      const Vec<Written> own = written_to(context, leaf.table, written);
      if (own.empty()) return;
      const Change change{TableOp::Update, own, span};
      write_table(context, *leaf.table, change);
      replace_on_conflict(context, *leaf.table, change, on_conflict);
      // MySQL's later assignments see the earlier ones.
      forget_values(context, *leaf.table);
    });
  }
  size_t next = 0;
  auto end = ends.begin();
  for (const sql::Assignment& assignment : assignments) {
    resolve_all(context, assignment.subscripts, scope);
    for (const Value& value : assigned_values(context, assignment, scope)) {
      for (; next < *end; ++next) store(context, value, written[next], written[next].incoming);
      ++end;
    }
  }
}

Vec<Written> insert_rows(Context& context, Range& target, const NewRows& rows, Span span) {
  Vec<Written> written =
      rows.names.empty() ? implicit_columns(context, target, rows, span) : Vec<Written>(context.memory);
  written.reserve(rows.names.size());
  Range* const targets = &target;
  for (const sql::Name& name : rows.names) add_targets(context, {&name, 1}, {&targets, 1}, written);

  const bool counted = rows.width_known && !rows.rows.empty() &&
                       (rows.names.empty() ? !target.open : written.size() == rows.names.size());
  const auto fits = [&](const Vec<Value>& row) { return row.size() == written.size(); };
  const bool aligned = counted && std::ranges::all_of(rows.rows, fits);
  if (counted && !aligned) {
    context.problem(ProblemKind::Syntax, span,
                    fmt::format("the INSERT has {} columns, but a row of {} values", written.size(),
                                std::ranges::find_if_not(rows.rows, fits)->size()));
  }
  for (size_t i = 0; aligned && i < written.size(); ++i) {
    const bool repeated = context.graph.enabled() && may_be_repeated(context, written[i], written);
    const Var every_row = context.graph.add_gate();
    for (const Vec<Value>& row : rows.rows) store(context, row[i], written[i], every_row);
    written[i].incoming = repeated ? no_var : every_row;
    context.graph.imply(written[i].incoming, var_of(context, *target.table, stored_name(written[i].field)));
    written[i].defaulted = std::ranges::any_of(rows.listed, [&](sql::Exprs row) { return is_default(row[i]); });
  }
  write_table(context, *target.table, {TableOp::Insert, written, span});
  return written;
}

Table& colliding_rows(Context& context, Table& table, const Change& change) {
  const size_t demands = context.obligations.size();
  Table& other = open_other_rows(context, table, change.span);
  blame(context, demands, ScopeFault::OverwritesOtherRow);
  const catalog::Relation* relation = table.relation;
  const auto undeclared = [](const Written& each) { return each.field.value.column == nullptr; };
  if (!context.graph.enabled() || relation == nullptr || relation->query || relation->is_virtual ||
      relation->uncertain_columns || std::ranges::any_of(change.columns, undeclared)) {
    return other;
  }
  for (const Column* column : relation->columns) {
    const auto holds_it = [&](const Key& key) {
      return !can_collide(key, change) || std::ranges::count(key.columns, column) != 0;
    };
    if (std::ranges::all_of(relation->keys, holds_it) && is_scoped(context, table, column->name)) {
      context.graph.imply(var_of(context, table, column->name), var_of(context, other, column->name));
    }
  }
  return other;
}

bool replace_on_conflict(Context& context, Table& table, const Change& change, sql::OnConflict stated) {
  const auto replaces = [&](const Key& key) { return (key.replaces || context.replacing) && can_collide(key, change); };
  const bool by_key = (stated == sql::OnConflict::Unstated || context.replacing) && table.relation != nullptr &&
                      std::ranges::any_of(table.relation->keys, replaces);
  if (stated != sql::OnConflict::Replace && !by_key) return false;
  Table& other = colliding_rows(context, table, change);
  write_table(context, other, {TableOp::Delete, {}, change.span});
  erase_rows(context, other, change.span);
  return true;
}

Shape& resolve_returning(Context& context, sql::List<sql::Output> outputs, Range& target, Scope& block) {
  Shape& shape = context.make<Shape>();
  if (outputs.empty()) return shape;
  Scope* scope = &block;
  if (target.table != nullptr) forget_values(context, *target.table);
  if (context.sqlite() && target.table != nullptr) {
    // Only the target is in sight, and under its table's name.
    scope = &context.make<Scope>(block.outer);
    const std::string_view name = context.memory->text(context.reach.tables[target.table->use].table.name);
    scope->ranges.push_back(&range_over(context, *target.table, name));
  }
  resolve_outputs(context, outputs, *scope, shape, false);
  // A view's INSTEAD OF trigger may return anything.
  if (target.table != nullptr && target.table->view != nullptr) {
    for (Field& field : shape.fields) field.value.nullable = true;
  }
  seal(context, shape, {});
  return shape;
}

}  // namespace guard::resolve
