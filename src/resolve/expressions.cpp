#include "src/resolve/expressions.h"

#include <fmt/core.h>

#include <algorithm>

#include "src/base/overloaded.h"
#include "src/base/text.h"
#include "src/resolve/calls.h"
#include "src/resolve/columns.h"
#include "src/resolve/names.h"
#include "src/resolve/queries.h"
#include "src/resolve/rows.h"
#include "src/resolve/tenancy.h"
#include "src/resolve/typing.h"

namespace guard::resolve {
namespace {

using Filtered = std::span<Range* const>;
using sql::Operator;

PlaceholderMark mark_of(sql::PlaceholderStyle style) {
  switch (style) {
    case sql::PlaceholderStyle::Dollar:
      return PlaceholderMark::Dollar;
    case sql::PlaceholderStyle::Question:
      return PlaceholderMark::Question;
    case sql::PlaceholderStyle::NumberedQuestion:
      return PlaceholderMark::NumberedQuestion;
    case sql::PlaceholderStyle::Named:
      break;
  }
  return PlaceholderMark::Named;
}

Value placeholder_value(Context& context, const sql::Placeholder& placeholder, Span span) {
  // In a routine, $1 is the routine's own argument.
  if (context.at.route != direct) return {};
  Value value{.var = context.graph.add(), .placeholder = static_cast<int32_t>(context.reach.placeholders.size())};
  context.reach.placeholders.push_back(
      {.number = placeholder.number, .mark = mark_of(placeholder.style), .span = span});
  if (context.graph.enabled()) context.placeholder_vars.push_back(value.var);
  if (const size_t position = placeholder.number - size_t{1}; position < context.setting.params.size()) {
    value.declared = type_of(context.setting.params[position]);
  }
  return value;
}

// Whether different values stay different, so that an equality still singles out one tenant.
bool keeps_identity(const Context& context, const Value& from, const sql::TypeName& name, ValueType to) {
  if (name.has_modifiers || to.array || name.path.empty()) return false;
  const std::string_view type = name.path.back().text;
  if (!context.postgres()) return from.placeholder >= 0 && to == from.declared && to.kind != TypeKind::Float;
  if (type == "text" || type == "varchar") return true;
  const bool exact_source = from.declared.kind == TypeKind::Text || from.declared.kind == TypeKind::Integer;
  return from.placeholder >= 0 && exact_source && (to.kind == TypeKind::Uuid || to.kind == TypeKind::Integer);
}

// A table's name is also a type, and a cast to it shows the table's columns.
void note_row_type(Context& context, const sql::TypeName& type) {
  const sql::Path path = type.path;
  const TableName name{std::string(sql::qualified(path).schema), std::string(path.back().text)};
  if (context.policy.stated_access(name).access != Access::None) return;
  const catalog::Catalog* catalog = context.setting.catalog;
  if (catalog == nullptr || catalog->find_relation(name.schema, name.name, context.viewpoint()) != nullptr) {
    context.reach.tables.push_back({.table = name, .origin = context.origin(span_of(path)), .alias = name.name});
  }
}

Value cast_value(Context& context, const sql::Cast& cast, Scope& scope, Span span) {
  const Value operand = resolve_expr(context, *cast.operand, scope);
  Value value = named_type(context, cast.type);
  note_type(context, cast.type);
  follow_casts(context, operand, cast.type, span);
  // MySQL gives NULL for what it cannot convert, and PostgreSQL 18 for a JSON null.
  const bool total = context.postgres() && operand.type.kind != TypeKind::Json && operand.type.kind != TypeKind::Any;
  value.nullable = operand.nullable || !total;
  if (operand.placeholder >= 0) {
    expect(context, operand, value.type);
    context.reach.placeholders[operand.placeholder].cast = true;
    value.placeholder = operand.placeholder;
  }
  if (keeps_identity(context, operand, cast.type, value.type)) {
    value.var = operand.var;
    value.padded = operand.padded;
    value.range = operand.range;
  }
  return value;
}

Value subquery_value(Context& context, const sql::Subquery& subquery, Scope& scope, bool filterable) {
  const Shape& shape = resolve_query(context, *subquery.query, &scope, {.filterable = filterable});
  if (subquery.kind == sql::SubqueryKind::Exists) return truth_value(context.dialect(), false);
  if (shape.open || shape.fields.size() != 1) return {};
  const Value& only = shape.fields.front().value;
  if (subquery.kind == sql::SubqueryKind::Array)
    return only.type.array ? Value{} : typed({only.type.kind, true}, false);
  return {.type = only.type, .declared = only.declared, .width = only.width, .padded = true, .var = only.var};
}

Value case_value(Context& context, const sql::Case& node, Scope& scope) {
  const Value subject =
      node.subject != nullptr ? resolve_expr(context, *node.subject, scope) : truth_value(context.dialect(), true);
  Value result = node.otherwise != nullptr ? resolve_expr(context, *node.otherwise, scope) : Value{.adaptable = true};
  for (const sql::When& branch : node.branches) {
    const Value condition = resolve_expr(context, *branch.condition, scope);
    if (context.postgres() && subject.placeholder < 0) expect(context, condition, subject.declared);
    result = either(context.dialect(), result, resolve_expr(context, *branch.result, scope));
  }
  return {.type = result.type, .declared = result.declared, .width = result.width, .nullable = result.nullable};
}

void compare(Context& context, const Value& a, const Value& b, PlaceholderRole role_of_b = PlaceholderRole::Value) {
  const auto type_given_by = [](const Value& other) {
    return other.placeholder < 0 && !other.adaptable ? other.declared : ValueType{};
  };
  expect(context, a, type_given_by(b));
  expect(context, b, type_given_by(a), role_of_b);
}

const sql::Operation* as_row(const sql::Expr& expr) {
  const auto* operation = std::get_if<sql::Operation>(&expr.node);
  return operation != nullptr && operation->op == Operator::Row ? operation : nullptr;
}

bool has_star(const sql::Operation& row) {
  return std::ranges::any_of(row.operands, [](const sql::Expr* item) { return spreads(*item); });
}

// NEW or OLD, however it is spelt: `NEW`, `NEW.*`, `ROW(NEW.*)`.
bool is_trigger_row(Context& context, const sql::Expr& expr, Scope& scope) {
  const sql::Operation* row = as_row(expr);
  const sql::Expr& item = row != nullptr && row->operands.size() == 1 ? *row->operands.front() : expr;
  const auto* star = std::get_if<sql::Star>(&item.node);
  const auto* column = std::get_if<sql::ColumnRef>(&item.node);
  const sql::Path name = star != nullptr ? star->qualifier : column != nullptr ? column->path : sql::Path();
  if (name.size() != 1 || (column != nullptr && !look_up(context, name, scope).candidates.empty())) return false;
  const Vec<Range*> ranges = find_ranges(context, name, scope);
  return ranges.size() == 1 && ranges.front()->qualified_only && ranges.front()->table->trigger_row;
}

// `OLD IS DISTINCT FROM NEW` turns only on the columns that are written, and a denied one cannot be.
bool asks_if_row_changed(Context& context, const sql::Operation& node, Scope& scope) {
  return context.postgres() && context.at.route != direct && node.op == Operator::Test && node.operands.size() == 2 &&
         std::ranges::all_of(node.operands,
                             [&](const sql::Expr* side) { return is_trigger_row(context, *side, scope); });
}

// Gives whether the comparison can be NULL.
bool resolve_equality(Context& context, const sql::Expr& left, const sql::Expr& right, Scope& scope,
                      Filtered filtered) {
  const Nesting nesting(context, left.span);
  const sql::Operation* left_row = as_row(left);
  const sql::Operation* right_row = as_row(right);
  if (left_row != nullptr && right_row != nullptr && left_row->operands.size() == right_row->operands.size() &&
      !has_star(*left_row) && !has_star(*right_row)) {
    for (size_t i = 0; i < left_row->operands.size(); ++i) {
      // PostgreSQL compares the rows nested in a row as records, whose NULLs are equal.
      const bool nested = as_row(*left_row->operands[i]) != nullptr;
      resolve_equality(context, *left_row->operands[i], *right_row->operands[i], scope, nested ? Filtered() : filtered);
    }
    return true;
  }
  const Value a = resolve_expr(context, left, scope);
  const Value b = resolve_expr(context, right, scope);
  compare(context, a, b);
  equate(context, a, b, filtered);
  return a.nullable || b.nullable;
}

const sql::Subquery* as_rows(const sql::Expr& expr) {
  const auto* subquery = std::get_if<sql::Subquery>(&expr.node);
  return subquery != nullptr && subquery->kind == sql::SubqueryKind::Rows ? subquery : nullptr;
}

// `(a, b) IN (query)`, where it must hold for a row of `filtered` to count.
void resolve_row_membership(Context& context, const sql::Operation& row, const sql::Query& query, Scope& scope,
                            Filtered filtered) {
  const Vec<Value> subjects = resolve_each(context, row.operands, scope);
  const Shape& shape = resolve_query(context, query, &scope, {.filterable = true});
  if (shape.open || shape.fields.size() != subjects.size()) return;
  for (size_t i = 0; i < subjects.size(); ++i) {
    const Value value{.declared = shape.fields[i].value.declared, .var = shape.fields[i].value.var};
    equate(context, subjects[i], value, filtered);
    confine(context, value, subjects[i]);
  }
}

void resolve_membership(Context& context, const sql::Operation& node, Scope& scope, Filtered filtered) {
  const bool proves = node.op == Operator::In && node.operands.size() == 2 && !filtered.empty();
  const sql::Operation* row = as_row(*node.operands.front());
  if (proves && row != nullptr && !has_star(*row) && as_rows(*node.operands.back()) != nullptr) {
    return resolve_row_membership(context, *row, *as_rows(*node.operands.back())->query, scope, filtered);
  }
  const Value subject = resolve_expr(context, *node.operands.front(), scope);
  for (const sql::Expr* item : node.operands.subspan(1)) {
    const sql::Subquery* rows = as_rows(*item);
    const Value value =
        rows != nullptr ? subquery_value(context, *rows, scope, proves) : resolve_expr(context, *item, scope);
    compare(context, subject, value, PlaceholderRole::InListItem);
    if (!proves) continue;
    equate(context, subject, value, filtered);
    if (rows != nullptr) confine(context, value, subject);
  }
}

Value strict_operation(Context& context, const sql::Operation& node, std::span<const Value> operands) {
  const Dialect dialect = context.dialect();
  const std::string_view symbol = node.symbol.empty() ? std::string_view() : node.symbol.back().text;
  switch (node.op) {
    case Operator::Compare:
      for (const Value& other : operands.subspan(1)) compare(context, operands.front(), other);
      return truth_value(dialect, true);
    case Operator::Test:
      if (operands.size() == 1) expect(context, operands.front(), {}, PlaceholderRole::NullTest);
      if (operands.size() == 2) {
        // SQLite's `? IS NULL` is the binary IS.
        const bool null_test = operands.back().adaptable && operands.back().type.kind == TypeKind::Any;
        if (null_test) expect(context, operands.front(), {}, PlaceholderRole::NullTest);
        compare(context, operands.front(), operands.back());
      }
      return truth_value(dialect, false);
    case Operator::Quantified:
      if (operands.front().placeholder < 0) expect(context, operands.back(), {operands.front().declared.kind, true});
      if (operands.back().placeholder < 0) expect(context, operands.front(), {operands.back().declared.kind});
      return truth_value(dialect, true);
    case Operator::Match:
      for (const Value& operand : operands.subspan(1)) expect(context, operand, {TypeKind::Text});
      return truth_value(dialect, true);
    case Operator::Or:
    case Operator::Not:
      for (const Value& operand : operands) expect(context, operand, {TypeKind::Boolean});
      return truth_value(dialect, any_nullable(operands));
    case Operator::Arithmetic:
      return arithmetic(dialect, symbol, operands);
    case Operator::Concat:
      return concatenation(dialect, operands);
    case Operator::Array: {
      if (operands.empty()) return {};
      Value item = operands.front();
      for (const Value& other : operands.subspan(1)) item = either(dialect, item, other);
      return item.type.array ? Value{} : typed({item.type.kind, true}, false);
    }
    case Operator::Collate:
      return typed(operands.front().type.kind == TypeKind::Text ? operands.front().type : ValueType{}, true);
    case Operator::Other:
      return symbol_result(dialect, symbol, operands);
    case Operator::Row:
    case Operator::Subscript:
    case Operator::And:
    case Operator::Equal:
    case Operator::In:
    case Operator::NotIn:
      break;
  }
  return {};
}

Value operation_value(Context& context, const sql::Operation& node, Scope& scope, Filtered filtered) {
  const bool builtin = node.symbol.empty() || !context.postgres() || resolve_operator(context, node.symbol);
  if (node.op == Operator::And) {
    for (const sql::Expr* operand : node.operands) resolve_filter(context, operand, scope, filtered);
    return truth_value(context.dialect(), true);
  }
  if (node.op == Operator::Equal && node.operands.size() == 2) {
    return truth_value(context.dialect(),
                       resolve_equality(context, *node.operands[0], *node.operands[1], scope, filtered));
  }
  if (node.operands.empty()) return {};
  if (asks_if_row_changed(context, node, scope)) return truth_value(context.dialect(), false);
  if (node.op == Operator::In || node.op == Operator::NotIn) {
    resolve_membership(context, node, scope, filtered);
    return truth_value(context.dialect(), true);
  }
  const Value value = strict_operation(context, node, resolve_each(context, node.operands, scope));
  return builtin ? value : Value{};
}

Value variable_value(Context& context, const sql::Variable& variable, Scope& scope, Span span) {
  resolve_if_any(context, variable.assigned, scope);
  const EffectKind kind = variable.assigned != nullptr ? EffectKind::AssignVariable : EffectKind::ReadVariable;
  context.effect(kind, span).name = fmt::format("{}{}", variable.system ? "@@" : "@", variable.name.text);
  return {};
}

}  // namespace

Value resolve_expr(Context& context, const sql::Expr& expr, Scope& scope) {
  const Span span = expr.span;
  const Nesting nesting(context, span);
  return std::visit(Overloaded{
                        [&](const sql::Literal& node) {
                          if (node.may_be_column) read_if_column(context, {node.text, span}, scope);
                          return literal_value(context.dialect(), node);
                        },
                        [&](const sql::DefaultValue&) { return Value{}; },
                        [&](const sql::Placeholder& node) { return placeholder_value(context, node, span); },
                        [&](const sql::ColumnRef& node) { return column_ref_value(context, node.path, scope); },
                        [&](const sql::Star& node) {
                          for (Range* range : starred_ranges(context, node, scope, span)) {
                            read_whole_row(context, *range, {span, ColumnVia::WholeRow});
                          }
                          return Value{};
                        },
                        [&](const sql::FieldAccess& node) { return field_access_value(context, node, scope, span); },
                        [&](const sql::Call& node) {
                          const Called called = resolve_call(context, node, scope, span);
                          if (Range* rows = rows_handed_out(context, called, span))
                            read_whole_row(context, *rows, {span, ColumnVia::WholeRow});
                          return called.value;
                        },
                        [&](const sql::Operation& node) { return operation_value(context, node, scope, {}); },
                        [&](const sql::Case& node) { return case_value(context, node, scope); },
                        [&](const sql::Cast& node) { return cast_value(context, node, scope, span); },
                        [&](const sql::Subquery& node) { return subquery_value(context, node, scope, false); },
                        [&](const sql::Variable& node) { return variable_value(context, node, scope, span); },
                        [&](const sql::InsertedValue& node) { return inserted_value(context, node.column, scope); },
                    },
                    expr.node);
}

void note_type(Context& context, const sql::TypeName& type) {
  if (!context.postgres() || type.path.empty()) return;
  const std::string_view name = type.path.back().text;
  if (sql::is_catalog_type(context.dialect(), name)) {
    context.reach.functions.push_back(
        {.name = std::string(name), .trust = FunctionTrust::Dangerous, .origin = context.origin(span_of(type.path))});
  } else if (!sql::find_type(context.dialect(), name)) {
    note_row_type(context, type);
  }
  const std::string_view schema = sql::qualified(type.path).schema;
  if (schema.empty() ? !sql::find_type(context.dialect(), name) : schema != "pg_catalog") {
    context.reach.types.push_back({{std::string(schema), std::string(name)}, context.origin(span_of(type.path))});
  }
}

void resolve_if_any(Context& context, const sql::Expr* expr, Scope& scope) {
  if (expr != nullptr) resolve_expr(context, *expr, scope);
}

void resolve_all(Context& context, sql::Exprs exprs, Scope& scope) {
  for (const sql::Expr* expr : exprs) resolve_if_any(context, expr, scope);
}

Vec<Value> resolve_each(Context& context, sql::Exprs exprs, Scope& scope) {
  Vec<Value> values(context.memory);
  values.reserve(exprs.size());
  for (const sql::Expr* expr : exprs) values.push_back(expr != nullptr ? resolve_expr(context, *expr, scope) : Value{});
  return values;
}

void resolve_filter(Context& context, const sql::Expr* condition, Scope& scope, Filtered filtered) {
  if (condition == nullptr) return;
  if (const auto* operation = std::get_if<sql::Operation>(&condition->node)) {
    const Nesting nesting(context, condition->span);
    operation_value(context, *operation, scope, filtered);
  } else {
    expect(context, resolve_expr(context, *condition, scope), {TypeKind::Boolean});
  }
}

bool spreads(const sql::Expr& expr) {
  const auto* access = std::get_if<sql::FieldAccess>(&expr.node);
  return std::holds_alternative<sql::Star>(expr.node) || (access != nullptr && !access->field);
}

void expect(Context& context, const Value& value, ValueType type, PlaceholderRole role) {
  if (value.placeholder < 0) return;
  PlaceholderUse& use = context.reach.placeholders[value.placeholder];
  if (role != PlaceholderRole::Value) use.role = role;
  if (!use.cast && use.expected == ValueType{}) use.expected = type;
}

}  // namespace guard::resolve
