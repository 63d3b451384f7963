#include "grammar/sql/postgres/lowering.h"
#include "grammar/sql/postgres/syntax_error.h"

namespace guard::sql::postgres {
namespace {

Operator operator_of(Path symbol, bool binary) {
  const bool plain = symbol.size() == 1;
  if (!plain && symbol.front().text != "pg_catalog") return Operator::Other;
  const std::string_view text = symbol.back().text;
  if (text == "+" || text == "-") return Operator::Arithmetic;
  if (!binary) return Operator::Other;
  if (text == "=") return plain ? Operator::Equal : Operator::Compare;
  if (text == "<" || text == ">" || text == "<=" || text == ">=" || text == "<>") return Operator::Compare;
  if (text == "*" || text == "/" || text == "%") return Operator::Arithmetic;
  return text == "||" ? Operator::Concat : Operator::Other;
}

enum class Form : uint8_t { Symbol, Quantified, Distinct, NullIf, In, Pattern, Between };

}  // namespace

const Expr* Lowering::operation(const Raw& fields, Span span) {
  const auto form = fields.choose<Form>("kind", {{"AEXPR_OP", Form::Symbol},
                                                 {"AEXPR_OP_ANY", Form::Quantified},
                                                 {"AEXPR_OP_ALL", Form::Quantified},
                                                 {"AEXPR_IN", Form::In},
                                                 {"AEXPR_LIKE", Form::Pattern},
                                                 {"AEXPR_ILIKE", Form::Pattern},
                                                 {"AEXPR_SIMILAR", Form::Pattern},
                                                 {"AEXPR_BETWEEN", Form::Between},
                                                 {"AEXPR_NOT_BETWEEN", Form::Between},
                                                 {"AEXPR_BETWEEN_SYM", Form::Between},
                                                 {"AEXPR_NOT_BETWEEN_SYM", Form::Between},
                                                 {"AEXPR_DISTINCT", Form::Distinct},
                                                 {"AEXPR_NOT_DISTINCT", Form::Distinct},
                                                 {"AEXPR_NULLIF", Form::NullIf}});
  const Path symbol = path(fields["name"], span);
  const auto both_sides = [&] { return arena_.list({expr(fields["lexpr"]), expr(fields["rexpr"])}); };
  const auto left_and_list = [&] {
    const Raw& items = fields["rexpr"].items();
    const std::span<const Expr*> operands = arena_.array<const Expr*>(1 + items.size());
    size_t count = 0;
    operands[count++] = expr(fields["lexpr"]);
    for (const Raw& item : items) operands[count++] = expr(item);
    return Exprs(operands);
  };
  switch (form) {
    case Form::Symbol:
      return symbol_operation(fields, span, symbol);
    case Form::Quantified:
      return make(span, Operation{Operator::Quantified, both_sides(), symbol});
    case Form::Distinct:
      return make(span, Operation{Operator::Test, both_sides(), symbol});
    case Form::NullIf:
      return keyword_call("nullif", both_sides(), span);
    case Form::In:
      return make(span, Operation{symbol.back().text == "=" ? Operator::In : Operator::NotIn, left_and_list(), symbol});
    case Form::Pattern:
      return make(span, Operation{Operator::Match, pattern_operands(fields, span), symbol});
    case Form::Between:
      return make(span, Operation{Operator::Compare, left_and_list()});
  }
  fields.refuse_unknown("kind");
}

const Expr* Lowering::symbol_operation(const Raw& fields, Span span, Path symbol) {
  if (const Raw& left = fields["lexpr"]) {
    return make(span, Operation{operator_of(symbol, true), arena_.list({expr(left), expr(fields["rexpr"])}), symbol});
  }
  // `? + 1` parses, as two prefix operators.
  if (symbol.back().text == "?") throw Refusal{foreign_placeholder({span.begin, span.begin + 1}, "?")};
  return make(span, Operation{operator_of(symbol, false), arena_.list({expr(fields["rexpr"])}), symbol});
}

// For ESCAPE and SIMILAR TO the grammar wraps the pattern in a call, which it places at the operator.
Exprs Lowering::pattern_operands(const Raw& fields, Span span) {
  const Expr* subject = expr(fields["lexpr"]);
  const Expr* pattern = expr(fields["rexpr"]);
  const auto* wrapper = std::get_if<Call>(&pattern->node);
  if (wrapper == nullptr || pattern->span != span) return arena_.list({subject, pattern});
  ExprList operands = expr_list();
  operands.push_back(subject);
  operands.insert(operands.end(), wrapper->arguments.begin(), wrapper->arguments.end());
  return arena_.list(operands);
}

const Expr* Lowering::logic(const Raw& fields, Span span) {
  const auto op = fields.choose<Operator>(
      "boolop", {{"AND_EXPR", Operator::And}, {"OR_EXPR", Operator::Or}, {"NOT_EXPR", Operator::Not}});
  return make(span, Operation{op, exprs(fields["args"])});
}

const Expr* Lowering::null_test(const Raw& fields, Span span) {
  fields.expect("nulltesttype", {"IS_NULL", "IS_NOT_NULL"});
  return make(span, Operation{Operator::Test, arena_.list({expr(fields["arg"])})});
}

const Expr* Lowering::boolean_test(const Raw& fields, Span span) {
  fields.expect("booltesttype", {"IS_TRUE", "IS_NOT_TRUE", "IS_FALSE", "IS_NOT_FALSE", "IS_UNKNOWN", "IS_NOT_UNKNOWN"});
  return make(span, Operation{Operator::Test, arena_.list({expr(fields["arg"])})});
}

const Expr* Lowering::row(const Raw& fields, Span span) {
  fields.expect("row_format", {"COERCE_EXPLICIT_CALL", "COERCE_IMPLICIT_CAST"});
  return make(span, Operation{Operator::Row, exprs(fields["args"])});
}

const Expr* Lowering::array(const Raw& fields, Span span) {
  return make(span, Operation{Operator::Array, exprs(fields["elements"])});
}

const Expr* Lowering::collate(const Raw& fields, Span span) {
  fields["collname"].ignore();
  return make(span, Operation{Operator::Collate, arena_.list({expr(fields["arg"])})});
}

}  // namespace guard::sql::postgres
