#include <charconv>
#include <limits>
#include <string>

#include "grammar/sql/postgres/lexer.h"
#include "grammar/sql/postgres/lowering.h"
#include "src/base/scalar_text.h"

namespace guard::sql::postgres {

const Expr* Lowering::expr(const Raw& node) {
  using Lower = const Expr* (Lowering::*)(const Raw&, Span);
  // The commonest come first.
  static constexpr std::pair<std::string_view, Lower> kinds[] = {
      {"ColumnRef", &Lowering::column_ref},
      {"ParamRef", &Lowering::placeholder},
      {"A_Expr", &Lowering::operation},
      {"A_Const", &Lowering::constant},
      {"FuncCall", &Lowering::call},
      {"BoolExpr", &Lowering::logic},
      {"TypeCast", &Lowering::cast},
      {"CoalesceExpr", &Lowering::coalesce},
      {"NullTest", &Lowering::null_test},
      {"SubLink", &Lowering::sublink},
      {"CaseExpr", &Lowering::case_expr},
      {"A_Indirection", &Lowering::indirection},
      {"A_ArrayExpr", &Lowering::array},
      {"RowExpr", &Lowering::row},
      {"BooleanTest", &Lowering::boolean_test},
      {"MinMaxExpr", &Lowering::min_max},
      {"SQLValueFunction", &Lowering::value_function},
      {"SetToDefault", &Lowering::default_value},
      {"NamedArgExpr", &Lowering::named_argument},
      {"CollateClause", &Lowering::collate},
      {"GroupingFunc", &Lowering::grouping},
      {"XmlExpr", &Lowering::xml},
      {"XmlSerialize", &Lowering::xml_serialize},
      {"CurrentOfExpr", &Lowering::current_of},
  };
  const Level level(*this, node);
  const std::string_view written = node.kind();
  for (const auto& [kind, lower] : kinds) {
    if (same_word(kind, written)) return (this->*lower)(node.fields(), place(node.fields()));
  }
  node.refuse_kind();
}

Exprs Lowering::exprs(const Raw& list) {
  return each(list, [this](const Raw& node) { return expr(node); });
}

void Lowering::add_exprs(const Raw& list, ExprList& out) {
  for (const Raw& node : list) out.push_back(expr(node));
}

const Expr* Lowering::column_ref(const Raw& fields, Span span) {
  const Raw& written = fields["fields"];
  const std::span<Name> parts = arena_.array<Name>(written.size());
  Span start = span;
  size_t count = 0;
  for (const Raw& part : written) {
    if (part.kind() == "A_Star" && count + 1 == parts.size()) {
      part.fields().ignore();
      return make(span, Star{parts.first(count)});
    }
    parts[count] = Name{part.string(), start};
    start = next_part(parts[count++]);
  }
  if (parts.empty()) fields.refuse_unknown("fields");
  refuse_newer_keyword(parts);
  return make(span, ColumnRef{parts});
}

// The library's own number wraps around: $4294967297 would be $1.
const Expr* Lowering::placeholder(const Raw& fields, Span span) {
  fields["number"].ignore();
  const std::string_view digits = text_.substr(span.begin + 1);
  uint32_t number = std::numeric_limits<uint32_t>::max();
  const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), number).ptr;
  span.end = static_cast<uint32_t>(end - text_.data());
  if (number == 0) refuse(FaultKind::Placeholder, span, "there is no placeholder $0", "numbering starts at $1");
  return make(span, Placeholder{PlaceholderStyle::Dollar, number});
}

const Expr* Lowering::constant(const Raw& fields, Span span) {
  if (const Raw& string = fields["sval"]) return make(span, Literal{LiteralKind::String, string["sval"].text()});
  if (const Raw& integer = fields["ival"])
    return make(span, Literal{LiteralKind::Integer, arena_.text(std::to_string(integer["ival"].number()))});
  if (const Raw& boolean = fields["boolval"]) {
    return make(span, Literal{LiteralKind::Boolean, boolean["boolval"].flag() ? "true" : "false"});
  }
  if (const Raw& number = fields["fval"]) {
    const std::string_view digits = number["fval"].text();
    const bool bigint = parse_number<int64_t>(digits).has_value();
    return make(span, Literal{bigint ? LiteralKind::Integer : LiteralKind::Decimal, digits});
  }
  if (const Raw& bits = fields["bsval"]) {
    const Expr* written = make(span, Literal{LiteralKind::String, bits["bsval"].text()});
    return make(span, Cast{written, {arena_.list({Name{"bit", span}})}});
  }
  if (!fields["isnull"].flag()) fields.refuse_unknown("A_Const");
  return make(span, Literal{});
}

const Expr* Lowering::default_value(const Raw& /*fields*/, Span span) { return make(span, DefaultValue{}); }

// The library's grammar takes a placeholder in two places where the server's does not.
void Lowering::refuse_placeholder(const Raw& node, std::string_view help) {
  if (node.kind() != "ParamRef") return;
  refuse(FaultKind::Syntax, place(node.fields()), "syntax error: a placeholder cannot stand here", std::string(help));
}

const Expr* Lowering::cast(const Raw& fields, Span span) {
  // A typed literal has no location of its own.
  if (fields.location() < 0) {
    span = place(fields["typeName"]);
    refuse_placeholder(fields["arg"],
                       "only a string can follow a type's name: write `$1::interval`, not `interval $1`");
  }
  return make(span, Cast{expr(fields["arg"]), type_name(fields["typeName"])});
}

const Expr* Lowering::case_expr(const Raw& fields, Span span) {
  const auto branch = [this](const Raw& node) {
    const Raw& when = node.as("CaseWhen");
    place(when);
    return When{expr(when["expr"]), expr(when["result"])};
  };
  return make(span,
              Case{optional_expr(fields["arg"]), each(fields["args"], branch), optional_expr(fields["defresult"])});
}

const Expr* Lowering::sublink(const Raw& fields, Span span) {
  const auto kind = fields.choose<SubqueryKind>("subLinkType", {{"EXPR_SUBLINK", SubqueryKind::Scalar},
                                                                {"EXISTS_SUBLINK", SubqueryKind::Exists},
                                                                {"ARRAY_SUBLINK", SubqueryKind::Array},
                                                                {"ANY_SUBLINK", SubqueryKind::Rows},
                                                                {"ALL_SUBLINK", SubqueryKind::Rows}});
  if (kind != SubqueryKind::Rows) return make(span, Subquery{kind, query(fields["subselect"])});

  const Expr* tested = expr(fields["testexpr"]);
  const Query* rows = query(fields["subselect"]);
  const Raw& written = fields["operName"];
  const Path symbol = written ? path(written, span) : Path();
  const bool equality = symbol.empty() || (symbol.size() == 1 && symbol.front().text == "=");
  const bool in = equality && fields["subLinkType"].text() == "ANY_SUBLINK";
  return make(span, Operation{in ? Operator::In : Operator::Quantified,
                              arena_.list({tested, make(rows->span, Subquery{kind, rows})}), symbol});
}

// True for a slice.
bool Lowering::add_indices(const Raw& fields, ExprList& out) {
  for (const std::string_view bound : {"lidx", "uidx"}) {
    if (const Raw& index = fields[bound]) out.push_back(expr(index));
  }
  return fields["is_slice"].flag();
}

const Expr* Lowering::indirection(const Raw& fields, Span /*span*/) {
  const Raw& steps = fields["indirection"];
  // Each step may add a level above all that the base holds.
  const Level level(*this, fields, static_cast<int>(steps.size()));
  const Expr* base = expr(fields["arg"]);
  for (auto step = steps.begin(); step != steps.end();) {
    if ((*step).kind() == "A_Indices") {
      ExprList operands = expr_list();
      operands.push_back(base);
      bool slice = false;
      for (; step != steps.end() && (*step).kind() == "A_Indices"; ++step) {
        slice = add_indices((*step).fields(), operands) || slice;
      }
      // A slice is not an element, and so not a Subscript.
      base = make(base->span, Operation{slice ? Operator::Other : Operator::Subscript, arena_.list(operands)});
      continue;
    }
    if ((*step).kind() == "A_Star") {
      (*step).fields().ignore();
      base = make(base->span, FieldAccess{base, {}});
    } else {
      const std::string_view field = (*step).string();
      const Span span = locator_.field_from(field, last_place_.begin);
      base = make(span, FieldAccess{base, Name{field, span}});
    }
    ++step;
  }
  return base;
}

const Expr* Lowering::current_of(const Raw& /*fields*/, Span span) {
  refuse(FaultKind::Unsupported, locator_.keyword_from("current", span.begin),
         "WHERE CURRENT OF depends on a cursor that the statement does not show", "pick the row by its key");
}

}  // namespace guard::sql::postgres
