#include "src/resolve/outputs.h"

#include "src/base/input_limits.h"
#include "src/resolve/columns.h"
#include "src/resolve/expressions.h"
#include "src/resolve/names.h"
#include "src/resolve/reads.h"
#include "src/resolve/rows.h"

namespace guard::resolve {
namespace {

void expand_star(Context& context, std::span<Range* const> ranges, Shape& shape, bool defer, Span span) {
  for (Range* range : ranges) {
    Vec<Field> fields(context.memory);
    if (!expand(context, *range, fields, span)) shape.open = true;
    read_unlisted(context, *range, {span, ColumnVia::Star});
    for (const Field& field : fields) {
      Deferral deferral(context, defer);
      read_field(context, field, {span, ColumnVia::Star});
      Deferred* deferred = deferral.end(span);
      // SQLite expands a view's star anew each time, under today's names.
      const bool as_declared = context.sqlite() && field.stored && field.value.column != nullptr;
      const std::string_view name = as_declared ? std::string_view(field.value.column->name) : field.name;
      add_field(context, shape, span) = {
          .name = name, .value = field.value, .deferred = deferred, .assumed = field.assumed};
    }
  }
}

std::string_view output_name(const Context& context, const sql::Output& output, const Value& value) {
  if (output.alias) return output.alias.text;
  const auto* column = std::get_if<sql::ColumnRef>(&output.value->node);
  if (column == nullptr) return output.implied_name;
  const std::string_view written = column->path.back().text;
  // SQLite names it as the table does.
  const bool as_declared =
      context.sqlite() && value.column != nullptr && value.range != nullptr && value.range->table != nullptr;
  return as_declared && (context.at.body != nullptr ||
                         match_column(Dialect::Sqlite, written, value.column->name) == Match::Yes)
             ? std::string_view(value.column->name)
             : written;
}

void resolve_output(Context& context, const sql::Output& output, Scope& scope, Shape& shape, bool defer) {
  const sql::Expr& expr = *output.value;
  Deferral deferral(context, defer);
  const Value value = resolve_expr(context, expr, scope);
  Field& field = add_field(context, shape, output.alias && !output.alias.span.empty() ? output.alias.span : expr.span);
  field.name = output_name(context, output, value);
  field.value = value;
  field.deferred = deferral.end(expr.span);
}

}  // namespace

Deferral::Deferral(Context& context, bool defer)
    : context_(context), outer_(context.at.deferring), multiplying_calls_(context.row_multiplying_calls) {
  if (defer) context.at.deferring = deferred_ = &context.make<Deferred>();
}

Deferred* Deferral::end(Span span) {
  if (deferred_ == nullptr) return nullptr;
  context_.at.deferring = outer_;
  // A set-returning function shows in the number of rows, whether its column is used or not.
  if (context_.row_multiplying_calls != multiplying_calls_) read_field(context_, {.deferred = deferred_}, {span});
  return deferred_;
}

Field& add_field(Context& context, Shape& shape, Span span) {
  if (shape.fields.size() == limits::result_columns) context.give_up(span, "has too many columns");
  shape.spans.push_back(span);
  return shape.fields.emplace_back();
}

void resolve_outputs(Context& context, sql::List<sql::Output> outputs, Scope& scope, Shape& shape, bool defer) {
  shape.fields.reserve(outputs.size());
  shape.spans.reserve(outputs.size());
  for (const sql::Output& output : outputs) {
    const sql::Expr& expr = *output.value;
    if (const auto* star = std::get_if<sql::Star>(&expr.node)) {
      const Vec<Range*> ranges = starred_ranges(context, *star, scope, expr.span);
      // Of several tables that one qualifier may name, the engine takes some.
      shape.open = shape.open || (!star->qualifier.empty() && ranges.size() != 1);
      expand_star(context, ranges, shape, defer, expr.span);
      if (ranges.size() > 1 && !star->qualifier.empty()) {
        for (Field& field : shape.fields) field.value = {};
      }
    } else if (spreads(expr)) {
      Range* row = row_named_by(context, *std::get<sql::FieldAccess>(expr.node).base, scope);
      if (row != nullptr) expand_star(context, {&row, 1}, shape, defer, expr.span);
      if (row == nullptr) resolve_expr(context, expr, scope);
      shape.open = shape.open || row == nullptr;
    } else {
      resolve_output(context, output, scope, shape, defer);
    }
  }
}

void seal(Context& context, Shape& shape, std::span<Range* const> filtered) {
  if (!context.graph.enabled()) return;
  for (Field& field : shape.fields) {
    const Var inner = std::exchange(field.value.var, context.graph.add());
    context.graph.imply(inner, field.value.var);
    if (inner != no_var && contains(context, filtered, field.value.range)) context.graph.imply(field.value.var, inner);
  }
}

}  // namespace guard::resolve
