#include <fmt/core.h>

#include "grammar/sql/mysql/grammar.h"
#include "src/base/text.h"

namespace guard::sql::mysql {

const Expr* Grammar::primary() {
  if (at_placeholder()) return placeholder();
  if (at(Lex::Word)) {
    const Expr* value = peek().key.empty() ? nullptr : keyword_value();
    return value != nullptr ? value : column_or_call();
  }
  if (at(Lex::QuotedName)) return column_or_call();
  // MariaDB's `.t.c`, in the current database.
  if (mariadb() && at(".") && peek(2).key == "." && accept(".")) return column();
  if (at(Lex::Integer)) return literal(LiteralKind::Integer);
  if (at(Lex::Decimal)) return literal(LiteralKind::Decimal);
  if (at(Lex::Float)) return literal(LiteralKind::Float);
  if (at(Lex::Bytes)) return literal(LiteralKind::Bytes);
  if (at(Lex::String)) return string_literal();
  if (at(Lex::Variable) || at(Lex::SystemVariable)) return variable();
  if (at("(")) return at_subquery() ? subquery(SubqueryKind::Scalar) : parenthesized();
  if (at("{")) return odbc_escape();
  fail_expecting("an expression");
}

// A value that opens with a keyword and is no call with parentheses, or else null.
const Expr* Grammar::keyword_value() {
  if (!peek().reserved) {
    if (peek(1).kind == Lex::String && at_any("date", "time", "timestamp")) return typed_literal();
    return mariadb() && (at("next", "value") || at("previous", "value")) ? sequence_call() : nullptr;
  }
  if (at("null")) return literal(LiteralKind::Null);
  if (at_any("true", "false")) return literal(LiteralKind::Boolean);
  if (at("not")) fail(peek().span, "NOT cannot stand here", "put it in parentheses with its operand");
  if (at("case")) return case_expression();
  if (at("match")) return full_text_match();
  if (at("exists")) return subquery(SubqueryKind::Exists);
  if (keyword().is(Keyword::Charset)) return introduced_literal();
  if (keyword().is(Keyword::Bare) && peek(1).key != "(") return keyword_call(advance(), {});
  return nullptr;
}

const Expr* Grammar::string_literal() {
  const Lexeme& first = advance();
  Literal node{LiteralKind::String, first.text, source(first.span).starts_with('"')};
  if (at_plain_string()) {
    std::string joined(first.text);
    while (at_plain_string()) joined += advance().text;
    node.text = arena().text(joined);
    if (node.may_be_column && !in_script()) {
      refuse(FaultKind::Unsupported, since(first.span), "under ANSI_QUOTES this is a column and its alias",
             "write strings in single quotes, and put AS before an alias");
    }
  }
  return make(first.span, node);
}

// Where the grammar takes a string and no other expression.
const Expr* Grammar::text_literal() {
  if (!mariadb() && keyword().is(Keyword::Charset)) return introduced_literal();
  if (!at(Lex::String)) fail_expecting("a string");
  return mariadb() ? literal(LiteralKind::String) : string_literal();
}

// Takes a constant that the tree has no use for, such as a separator.
void Grammar::text_or_bytes() {
  if (!at_plain_string() && !at(Lex::Bytes)) fail_expecting("a string");
  advance();
}

const Expr* Grammar::introduced_literal() {
  const Lexeme& charset = advance();
  if (!at(Lex::Bytes) && !at_plain_string()) fail_expecting("a string after the character set");
  const Expr* value = primary();
  const auto& written = std::get<Literal>(value->node);
  if (charset.key == "_binary") return make(charset.span, Literal{LiteralKind::Bytes, written.text});
  if (written.kind == LiteralKind::String) return make(charset.span, Literal{LiteralKind::String, written.text});
  // The digits of `_utf8 0x24` are not the string's content.
  return make(charset.span, Cast{value, {.path = path_of("char", charset.span)}});
}

const Expr* Grammar::typed_literal() {
  const Lexeme& type = advance();
  if (source(peek().span).starts_with('"') && !in_script()) {
    refuse(FaultKind::Unsupported, type.span, fmt::format("under ANSI_QUOTES this is the column `{}`", type.text),
           "write the string in single quotes");
  }
  if (!at_plain_string()) fail_expecting("a plain string");
  return make(type.span, Cast{literal(LiteralKind::String), {.path = path_of(type.key, type.span)}});
}

// The styles of other dialects count too, so as to say what is wrong with them.
bool Grammar::at_placeholder() const {
  const std::string_view key = peek().key;
  if (key.starts_with('$')) return key.size() > 1 && key.find_first_not_of("0123456789", 1) == std::string_view::npos;
  return at(Lex::Placeholder) || (key == ":" && peek(1).span.begin == peek().span.end);
}

const Expr* Grammar::placeholder() {
  const Span first = peek().span;
  if (peek().text == "?") return question_mark();
  if (accept(":") && !at(Lex::Word) && !at(Lex::Integer)) fail_expecting("a name");
  advance();
  refuse(FaultKind::Placeholder, since(first),
         fmt::format("`{}` is not a placeholder in {}", source(since(first)), mariadb() ? "MariaDB" : "MySQL"),
         "write `?` for each param, in the order of the params");
  return make(first, Literal{});
}

const Expr* Grammar::variable() {
  const Lexeme& lexeme = advance();
  Variable node{.name = {lexeme.text, lexeme.span}, .system = lexeme.kind == Lex::SystemVariable};
  if (!node.system) node.assigned = clause(":=");
  return make(lexeme.span, node);
}

// {d '2024-01-31'} or {fn now()}. The server takes any word, and any expression.
const Expr* Grammar::odbc_escape() {
  const Span first = advance().span;
  name("a word such as `d` or `fn`");
  const Expr* value = expression();
  expect("}");
  return operation(first, Operator::Other, {value});
}

const Expr* Grammar::column_or_call() {
  if (peek(1).key == "(") return call();
  const Span first = peek().span;
  const Path name = path("an expression");
  if (name.size() == 2 && at("(")) return call_by_name(name, {});
  if (mariadb() && name.size() > 1 && !in_script() && equal_ignoring_ascii_case(name.back().text, "nextval")) {
    refuse(FaultKind::Unsupported, since(first), "under sql_mode ORACLE this advances a sequence",
           "if it is a column, leave out the table's name");
  }
  const Expr* value = make(first, ColumnRef{name});
  if (mariadb() || !at_any("->", "->>")) return value;
  const Lexeme& arrow = advance();
  if (!at_plain_string()) fail_expecting("a JSON path in quotes");
  return operation(first, Operator::Other, {value, literal(LiteralKind::String)}, symbol_of(arrow));
}

const Expr* Grammar::column() {
  const Span first = peek().span;
  return make(first, ColumnRef{path("a column name")});
}

const Expr* Grammar::value_or_default() {
  if ((at("default") && peek(1).key != "(") || (mariadb() && at("ignore"))) return make(advance().span, DefaultValue{});
  return expression();
}

}  // namespace guard::sql::mysql
