#include "grammar/sql/ddl/condition_reader.h"

#include "grammar/sql/ddl/regclass.h"
#include "src/base/text.h"

namespace guard::sql::ddl {
namespace {

// So that it is no aggregate, which would give a row where there is none.
bool is_plain(const Output& output) {
  const auto& node = output.value->node;
  return std::holds_alternative<Star>(node) || std::holds_alternative<ColumnRef>(node) ||
         std::holds_alternative<Literal>(node);
}

// In a row of a system catalog.
bool is_never_null(const Expr& value) {
  if (const auto* literal = std::get_if<Literal>(&value.node)) return literal->kind != LiteralKind::Null;
  const auto* column = std::get_if<ColumnRef>(&value.node);
  return column != nullptr &&
         is_one_of(ascii_lower(column->path.back().text), {"table_name", "column_name", "constraint_name", "oid"});
}

}  // namespace

std::string_view ConditionReader::constant(const Expr& expression) {
  if (is_one_of(function_called(expression), {"database", "schema", "current_schema"})) return current_schema;
  const auto* literal = std::get_if<Literal>(&expression.node);
  return literal != nullptr && literal->kind == LiteralKind::String ? literal->text : "";
}

const Condition* ConditionReader::found(const Lookup& lookup) {
  const Lookup* kept = arena_.make(lookup);
  ask(kept);
  return arena_.make(Condition{.form = Condition::Form::Found, .lookup = kept});
}

const Condition* ConditionReader::has_rows(const Select& select) {
  if (select.from.empty() && select.where == nullptr) return nullptr;
  const auto query = read_catalog_query(select, [&](const Expr& value) { return constant(value); }, arena_);
  return query ? both(found(query->lookup), query->narrowed ? &unknown_condition : nullptr, arena_)
               : &unknown_condition;
}

const Condition* ConditionReader::condition(const Expr* expression, const Condition* rows) {
  const Finding value = expression != nullptr ? finding(*expression, rows) : Finding();
  return value.by_null ? &unknown_condition : value.holds;
}

Finding ConditionReader::finding(const Expr& expression, const Condition* rows) {
  if (std::holds_alternative<Operation>(expression.node)) return {of_operation(expression, rows)};
  if (std::holds_alternative<Call>(expression.node)) return of_call(expression, rows);
  // Only a count has a value where the query has no rows.
  if (rows != nullptr) return {};
  const auto* subquery = std::get_if<Subquery>(&expression.node);
  return subquery != nullptr ? of_subquery(*subquery) : finding_in_variable(expression);
}

Finding ConditionReader::finding(const Select& select) {
  if (select.outputs.size() != 1) return {};
  const Condition* rows = has_rows(select);
  const Expr& value = *select.outputs[0].value;
  return rows != nullptr && is_never_null(value) ? Finding{rows, true} : finding(value, rows);
}

Finding ConditionReader::of_call(const Expr& expression, const Condition* rows) {
  const Exprs arguments = std::get<Call>(expression.node).arguments;
  const std::string function = function_called(expression);
  if (rows != nullptr) {
    const bool counts_rows = function == "count" && std::get<Call>(expression.node).clauses.empty() &&
                             (arguments.empty() || is_never_null(*arguments[0]));
    return counts_rows ? Finding{rows} : Finding();
  }
  if (!is_one_of(function, {"to_regclass", "to_regtype", "to_regproc", "to_regnamespace"}) || arguments.size() != 1)
    return {};
  const auto [schema, name] = name_in_string(constant(*without_casts(arguments[0])), arena_);
  const Sought sought = function == "to_regclass"  ? Sought::Relation
                        : function == "to_regtype" ? Sought::Type
                        : function == "to_regproc" ? Sought::Routine
                                                   : Sought::Schema;
  if (name.empty()) return {};
  return {found({sought, name, sought == Sought::Relation ? name : "", schema, Unqualified::OnPath}), true};
}

Finding ConditionReader::of_subquery(const Subquery& subquery) {
  const Query& query = *subquery.query;
  const auto* select = std::get_if<Select>(&query.body);
  const auto* limit = query.limit != nullptr ? std::get_if<Literal>(&query.limit->node) : nullptr;
  const bool keeps_a_row =
      query.offset == nullptr && (query.limit == nullptr || (limit != nullptr && limit->text == "1"));
  if (select == nullptr || !query.ctes.empty() || !keeps_a_row) return {};
  if (subquery.kind == SubqueryKind::Scalar) return finding(*select);
  if (subquery.kind != SubqueryKind::Exists || !std::ranges::all_of(select->outputs, is_plain)) return {};
  const Condition* rows = has_rows(*select);
  return rows != nullptr ? Finding{rows} : Finding();
}

const Condition* ConditionReader::of_operation(const Expr& expression, const Condition* rows) {
  const auto& operation = std::get<Operation>(expression.node);
  const Exprs operands = operation.operands;
  if (operation.op == Operator::Not) return negation(condition(operands[0], rows), arena_);
  if (operation.op == Operator::Test && operands.size() == 1) return of_null_test(expression, *operands[0], rows);
  if (operation.op == Operator::Equal || operation.op == Operator::Compare) return of_comparison(operation, rows);
  if (operation.op != Operator::And && operation.op != Operator::Or) return &unknown_condition;
  const Condition* whole = condition(operands[0], rows);
  for (const Expr* operand : operands.subspan(1)) {
    whole = (operation.op == Operator::And ? both : either)(whole, condition(operand, rows), arena_);
  }
  return whole;
}

// The tree does not say which test it is, so the words after the operand must.
const Condition* ConditionReader::of_null_test(const Expr& test, const Expr& operand, const Condition* rows) {
  constexpr size_t longest = 64;
  const size_t after = std::min<size_t>(std::max(test.span.begin, operand.span.end), text_.size());
  std::string words = ascii_lower(text_.substr(after, longest));
  std::erase_if(words, [](char c) { return c == ')' || c <= ' '; });
  const Finding value = finding(operand, rows);
  if (value.by_null && words.starts_with("isnotnull")) return value.holds;
  return value.by_null && words.starts_with("isnull") ? negation(value.holds, arena_) : &unknown_condition;
}

const Condition* ConditionReader::of_comparison(const Operation& comparison, const Condition* rows) {
  const auto* number = comparison.operands.size() == 2 ? std::get_if<Literal>(&comparison.operands[1]->node) : nullptr;
  if (number == nullptr) return &unknown_condition;
  const std::string test = std::string(qualified(comparison.symbol).name).append(ascii_lower(number->text));
  const Condition* some = condition(comparison.operands[0], rows);
  if (test == "=1" && some->form == Condition::Form::Found)
    return arena_.make(Condition{.form = Condition::Form::FoundOnce, .lookup = some->lookup});
  if (is_one_of(test, {">0", ">=1", "=1", "<>0", "!=0", "=true"})) return some;
  return is_one_of(test, {"=0", "<=0", "<1", "=false"}) ? negation(some, arena_) : &unknown_condition;
}

}  // namespace guard::sql::ddl
