#include <charconv>

#include "grammar/sql/sqlite/grammar.h"

namespace guard::sql::sqlite {
namespace {

struct Infix {
  Precedence precedence = Precedence::None;
  Operator op = Operator::Other;
};

Infix infix(const Lexeme& lexeme) {
  const std::string_view key = lexeme.key;
  if (lexeme.kind == Lex::Symbol) {
    if (key == "=") return {Precedence::Equality, Operator::Equal};
    if (key == "<>" || key == "!=") return {Precedence::Equality, Operator::Compare};
    if (key == "<" || key == "<=" || key == ">" || key == ">=") return {Precedence::Order, Operator::Compare};
    if (key == "&" || key == "|" || key == "<<" || key == ">>") return {Precedence::Bits};
    if (key == "+" || key == "-") return {Precedence::Sum, Operator::Arithmetic};
    if (key == "*" || key == "/" || key == "%") return {Precedence::Product, Operator::Arithmetic};
    if (key == "||") return {Precedence::Concat, Operator::Concat};
    if (key == "->" || key == "->>") return {Precedence::Concat};
    return {};
  }
  if (key == "or") return {Precedence::Or, Operator::Or};
  if (key == "and") return {Precedence::And, Operator::And};
  if (key == "collate") return {Precedence::Collate, Operator::Collate};
  if (key == "is" || key == "not" || key == "in" || key == "between" || key == "like" || key == "glob" ||
      key == "regexp" || key == "match" || key == "isnull" || key == "notnull") {
    return {Precedence::Equality};
  }
  return {};
}

// Saturates. Nothing unless `digits` is all digits.
std::optional<uint32_t> placeholder_number(std::string_view digits) {
  uint32_t number = UINT32_MAX;
  if (std::from_chars(digits.begin(), digits.end(), number).ptr != digits.end()) return std::nullopt;
  return number;
}

}  // namespace

const Expr* Grammar::binary(Precedence above) {
  Level level(*this);
  const Span first = peek().span;
  const Expr* left = operand();
  for (Infix next = infix(peek()); next.precedence > above; next = infix(peek())) {
    const Lexeme& sign = peek();
    level.link();
    if (next.op == Operator::And || next.op == Operator::Or) {
      left =
          flat_chain(first, next.op, left, [&] { return accept(sign.key); }, [&] { return binary(next.precedence); });
    } else if (accept("collate")) {
      if (!at_bare_alias()) fail_expecting("a collation");
      advance();
      left = operation(first, Operator::Collate, {left});
    } else if (sign.kind == Lex::Word) {
      left = equality(first, left);
    } else {
      advance();
      const Expr* right = binary(next.precedence);
      left = operation(first, next.op, {left, right}, symbol_of(sign));
    }
  }
  return left;
}

// The operators spelt with words that bind as `=` does.
const Expr* Grammar::equality(Span first, const Expr* left) {
  if (accept_any("isnull", "notnull") || accept("not", "null")) return operation(first, Operator::Test, {left});
  if (accept("is")) {
    accept("not");
    if (accept("distinct")) expect("from");
    const Expr* right = binary(Precedence::Equality);
    return operation(first, Operator::Test, {left, right});
  }
  const bool negated = accept("not");
  if (accept("in")) return membership(first, left, negated ? Operator::NotIn : Operator::In);
  if (!accept("between")) return pattern_match(first, left, negated);
  const Expr* low = binary(Precedence::And);
  expect("and");
  const Expr* high = binary(Precedence::Equality);
  return operation(first, Operator::Compare, {left, low, high});
}

const Expr* Grammar::membership(Span first, const Expr* left, Operator op) {
  descent::ExprsBuilder operands(arena());
  operands.add(left);
  if (at_subquery()) {
    operands.add(subquery(SubqueryKind::Rows));
  } else if (at("(")) {
    operands.add_all(arguments());
  } else {
    const FromItem* table = table_after_in();
    operands.add(make(table->span, Subquery{SubqueryKind::Rows, select_all(table->span, table)}));
  }
  return operation(first, op, operands.list());
}

// Empty parentheses make no call here: `a IN t()` reads the table t.
const FromItem* Grammar::table_after_in() {
  if (!at_name()) fail_expecting("`(` or a table name");
  const size_t start = position();
  const Path name = table_name();
  if (accept("(", ")")) return make_item(name.front().span, TableRef{.name = name});
  rewind(start);
  return table_or_function();
}

const Expr* Grammar::pattern_match(Span first, const Expr* left, bool negated) {
  const Lexeme& word = peek();
  if (!accept_any("like", "glob", "regexp", "match")) fail_expecting("NULL, IN, BETWEEN or LIKE");
  descent::ExprsBuilder operands(arena());
  operands.add(left);
  operands.add(binary(Precedence::Equality));
  if (accept("escape")) operands.add(binary(Precedence::Equality));
  if (word.key == "like" || word.key == "glob") return operation(first, Operator::Match, operands.list());
  // These two only call whatever function has their name.
  const Expr* called = make(first, Call{.name = path_of(word.key, word.span), .arguments = operands.list()});
  return negated ? operation(first, Operator::Not, {called}) : called;
}

const Expr* Grammar::operand() {
  const Lexeme& sign = peek();
  if (accept("not")) return operation(sign.span, Operator::Not, {binary(Precedence::Not)});
  if (!accept_any("-", "+", "~")) return primary();
  const Operator op = sign.key == "~" ? Operator::Other : Operator::Arithmetic;
  return operation(sign.span, op, {binary(Precedence::Sign)}, symbol_of(sign));
}

const Expr* Grammar::primary() {
  if (at(Lex::Integer)) return literal(LiteralKind::Integer);
  if (at(Lex::Decimal) || at(Lex::Float)) return literal(LiteralKind::Float);
  if (at(Lex::Bytes)) return literal(LiteralKind::Bytes);
  if (at(Lex::Placeholder)) return placeholder();
  if (at(Lex::String) && peek(1).key != ".") return literal(LiteralKind::String);
  if (at_name()) return named();
  if (at("(")) return at_subquery() ? subquery(SubqueryKind::Scalar) : parenthesized();
  if (at("null")) return literal(LiteralKind::Null);
  if (at("case")) return case_expression();
  if (at("exists")) return subquery(SubqueryKind::Exists);
  fail_expecting("an expression");
}

const Expr* Grammar::placeholder() {
  if (peek().text == "?") return question_mark();
  const Lexeme& lexeme = advance();
  const std::string_view text = lexeme.text;
  const std::optional<uint32_t> number = placeholder_number(text.substr(1));
  if (number && text[0] == '?') return make(lexeme.span, Placeholder{PlaceholderStyle::NumberedQuestion, *number});
  // To SQLite $1 is a name, so $01 is another.
  if (number && text[0] == '$' && text[1] != '0') {
    return make(lexeme.span, Placeholder{PlaceholderStyle::Dollar, *number});
  }
  if (text.find("::") != std::string_view::npos) {
    refuse(FaultKind::Placeholder, lexeme.span, "SQLite reads all of this as the name of one placeholder",
           "write a cast as CAST(value AS type)");
  }
  return make(lexeme.span, Placeholder{PlaceholderStyle::Named});
}

const Expr* Grammar::named() {
  const Lexeme& first = peek();
  if (at("cast")) return cast();
  if (at("raise")) return raise();
  if (accept_any("current_date", "current_time", "current_timestamp")) {
    return make(first.span, Call{.name = path_of(first.key, first.span), .form = CallForm::Keyword});
  }
  if (peek(1).key == "(") return call();
  // These are values only where no column has their name.
  if (peek(1).key != "." && accept_any("true", "false")) {
    return make(first.span, Literal{LiteralKind::Boolean, first.key, true});
  }
  return make(first.span, ColumnRef{path()});
}

const Expr* Grammar::call() {
  const Name function = take_name();
  Call node{.name = path_of(descent::lower_case(function.text, arena()), function.span)};
  descent::ExprsBuilder clauses(arena());
  expect("(");
  if (!accept("*")) {
    accept_any("distinct", "all");
    if (!at(")")) node.arguments = expressions();
    clauses.add_all(order_by());
  }
  close_list();
  if (accept("filter", "(")) {
    expect("where");
    clauses.add(expression());
    expect(")");
  }
  node.windowed = at("over") && (peek(1).key == "(" || is_name(peek(1)));
  if (node.windowed) {
    advance();
    over(clauses);
  }
  node.clauses = clauses.list();
  return make(function.span, node);
}

const Expr* Grammar::cast() {
  const Span first = advance().span;
  expect("(");
  Cast node{.operand = expression()};
  expect("as");
  node.type = type_name();
  if (node.type.path.empty()) node.type.path = path_of("", peek().span);
  expect(")");
  return make(first, node);
}

TypeName Grammar::type_name() {
  const Span first = peek().span;
  std::string words;
  while (at_bare_alias() && !at("generated", "always")) {
    if (!words.empty()) words += ' ';
    words += descent::lower_case(advance().text, arena());
  }
  if (words.empty()) return {};
  const TypeName type{.path = path_of(arena().text(words), since(first)), .has_modifiers = accept("(")};
  if (type.has_modifiers) {
    do {
      accept_any("+", "-");
      if (!at(Lex::Integer) && !at(Lex::Decimal) && !at(Lex::Float)) fail_expecting("a number");
      advance();
    } while (accept(","));
    close_list();
  }
  return type;
}

const Expr* Grammar::raise() {
  const Span first = advance().span;
  if (!in_script()) fail(first, "RAISE can only be used in a trigger", "to use it as a name, quote it: \"raise\"");
  expect("(");
  Exprs message;
  if (!accept("ignore")) {
    expect_any("rollback", "abort", "fail");
    expect(",");
    // A lone name is the text of the message, and no column.
    message = arena().list({at_name() && peek(1).key == ")" ? literal(LiteralKind::String) : expression()});
  }
  expect(")");
  return operation(first, Operator::Other, message);
}

}  // namespace guard::sql::sqlite
