#include "grammar/sql/postgres/implied_name.h"

#include <optional>

#include "src/base/overloaded.h"

namespace guard::sql::postgres {
namespace {

// A weak name gives way to the type of a cast around it.
struct Naming {
  std::string_view name = "?column?";
  bool strong = false;
};

std::string_view first_column_name(const Query* query) {
  while (const auto* both = std::get_if<SetOperation>(&query->body)) query = both->left;
  if (std::holds_alternative<Values>(query->body)) return "column1";
  const auto* select = std::get_if<Select>(&query->body);
  if (select == nullptr || select->outputs.empty()) return {};
  const Output& first = select->outputs.front();
  if (first.alias) return first.alias.text;
  const auto* column = std::get_if<ColumnRef>(&first.value->node);
  return column != nullptr ? column->path.back().text : first.implied_name;
}

Naming naming(const Expr& expr);

Naming operation_naming(const Operation& operation) {
  if (operation.op == Operator::Row) return {"row", true};
  if (operation.op == Operator::Array) return {"array", true};
  const bool slice = operation.op == Operator::Other && operation.symbol.empty();
  if (slice || operation.op == Operator::Subscript || operation.op == Operator::Collate) {
    return naming(*operation.operands.front());
  }
  return {};
}

Naming subquery_naming(const Subquery& subquery) {
  if (subquery.kind == SubqueryKind::Exists) return {"exists", true};
  if (subquery.kind == SubqueryKind::Array) return {"array", true};
  return {first_column_name(subquery.query), true};
}

Naming strong_or(const Expr* expr, std::string_view fallback) {
  const Naming inner = expr != nullptr ? naming(*expr) : Naming{};
  return inner.strong ? inner : Naming{fallback, false};
}

Naming naming(const Expr& expr) {
  return std::visit(
      Overloaded{
          [](const ColumnRef& column) { return Naming{column.path.back().text, true}; },
          [](const Star& star) { return star.qualifier.empty() ? Naming{} : Naming{star.qualifier.back().text, true}; },
          [](const FieldAccess& access) {
            return access.field ? Naming{access.field.text, true} : naming(*access.base);
          },
          [](const Call& call) { return Naming{call.name.back().text, true}; },
          [](const Operation& operation) { return operation_naming(operation); },
          [](const Case& choice) { return strong_or(choice.otherwise, "case"); },
          [](const Cast& cast) { return strong_or(cast.operand, cast.type.path.back().text); },
          [](const Subquery& subquery) { return subquery_naming(subquery); },
          [](const auto& /*nameless*/) { return Naming{}; },
      },
      expr.node);
}

}  // namespace

std::string_view implied_name(const Expr& expr) {
  const auto* access = std::get_if<FieldAccess>(&expr.node);
  if (std::holds_alternative<Star>(expr.node) || (access != nullptr && !access->field)) return {};
  return naming(expr).name;
}

}  // namespace guard::sql::postgres
