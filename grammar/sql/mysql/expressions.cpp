#include "grammar/sql/mysql/grammar.h"

namespace guard::sql::mysql {

Grammar::Infix Grammar::infix() const {
  if (at(Lex::Symbol)) {
    if (at_any(",", ")")) return {};
    if (at("=")) return {Precedence::Comparison, Operator::Equal};
    if (at_any("<", "<=", ">", ">=", "<>", "!=")) return {Precedence::Comparison, Operator::Compare};
    if (at("<=>")) return {Precedence::Comparison, Operator::Test};
    if (at_any("+", "-")) return {Precedence::Sum, Operator::Arithmetic};
    if (at_any("*", "/", "%")) return {Precedence::Product, Operator::Arithmetic};
    if (at("&&")) return {Precedence::And, Operator::And};
    // Under PIPES_AS_CONCAT this is no OR, so nothing may be proved from it.
    if (at("||")) return {Precedence::Or};
    if (at("|")) return {Precedence::BitOr};
    if (at("&")) return {Precedence::BitAnd};
    if (at_any("<<", ">>")) return {Precedence::Shift};
    if (at("^")) return {Precedence::BitXor};
    return {};
  }
  if (at("and")) return {Precedence::And, Operator::And};
  if (at("or")) return {Precedence::Or, Operator::Or};
  if (at("xor")) return {Precedence::Xor};
  if (at("is")) {
    const bool of_null = at("is", "null") || at("is", "not", "null");
    return {of_null || mariadb() ? Precedence::Comparison : Precedence::Truth, Operator::Test};
  }
  if (at_any("not", "in", "between", "like", "regexp", "rlike", "sounds") || (at("member") && !mariadb())) {
    // A column's definition goes on with NOT NULL.
    return at("not", "null") ? Infix{} : Infix{Precedence::Predicate};
  }
  if (at_any("div", "mod")) return {Precedence::Product};
  if (at("collate")) return {Precedence::Collate, Operator::Collate};
  return {};
}

const Expr* Grammar::binary(Precedence above) {
  Level level(*this);
  const Span first = peek().span;
  const bool negated = above <= Precedence::And && accept("not");
  const Expr* left = negated ? operation(first, Operator::Not, {binary(Precedence::And)}) : operand();
  // No operator takes a looser one as its left operand: `a IS NULL + 1` is an error, and not (a IS NULL) + 1.
  Precedence held = negated ? Precedence::Not : Precedence::Collate;
  for (Infix next = infix(); next.precedence > above && next.precedence <= held; next = infix()) {
    const bool chains = mariadb() || (next.precedence != Precedence::Predicate && next.precedence != Precedence::Truth);
    if (next.precedence == held && !chains) break;
    level.link();
    // A date plus an interval is complete in itself, so any operator may follow.
    held = next.precedence == Precedence::Sum && peek(1).key == "interval" ? Precedence::BitXor : next.precedence;
    left = apply(first, left, next);
  }
  return left;
}

const Expr* Grammar::apply(Span first, const Expr* left, Infix how) {
  const auto right = [&] { return binary(how.precedence); };
  if (how.op == Operator::And) return flat_chain(first, how.op, left, [&] { return accept_any("and", "&&"); }, right);
  if (how.op == Operator::Or) return flat_chain(first, how.op, left, [&] { return accept("or"); }, right);
  if (how.precedence == Precedence::Predicate) return predicate(first, left);
  if (accept("is")) return is_test(first, left);
  if (accept("collate")) {
    collation_name();
    return operation(first, Operator::Collate, {left});
  }
  const Lexeme& sign = advance();
  if ((how.op == Operator::Equal || how.op == Operator::Compare) && (at("all") || at("any", "(") || at("some", "("))) {
    return quantified(first, left, sign);
  }
  const Expr* other = how.precedence == Precedence::Sum && at_interval() ? interval() : right();
  return operation(first, how.op, {left, other}, symbol_of(sign));
}

const Expr* Grammar::is_test(Span first, const Expr* left) {
  accept("not");
  expect_any("null", "true", "false", "unknown");
  return operation(first, Operator::Test, {left});
}

const Expr* Grammar::quantified(Span first, const Expr* left, const Lexeme& sign) {
  const bool any = advance().key != "all";
  const Expr* rows = subquery(SubqueryKind::Rows);
  return operation(first, any && sign.key == "=" ? Operator::In : Operator::Quantified, {left, rows}, symbol_of(sign));
}

const Expr* Grammar::predicate(Span first, const Expr* left) {
  ExprsBuilder operands(arena());
  operands.add(left);
  Operator op = Operator::Other;
  if (accept("sounds")) {
    expect("like");
    operands.add(pattern(Precedence::Predicate));
  } else if (accept("member")) {
    accept("of");
    expect("(");
    operands.add(simple_expression());
    expect(")");
  } else if (const bool negated = accept("not"); accept("in")) {
    op = negated ? Operator::NotIn : Operator::In;
    if (at("(", ")")) fail(peek(1).span, "an IN list needs at least one value");
    if (at_subquery()) {
      operands.add(subquery(SubqueryKind::Rows));
    } else {
      operands.add_all(arguments());
    }
  } else if (accept("between")) {
    op = Operator::Compare;
    operands.add(mariadb() ? binary(Precedence::Comparison) : bit_expression());
    expect("and");
    operands.add(binary(Precedence::Comparison));
  } else if (accept("like")) {
    op = Operator::Match;
    operands.add(pattern(Precedence::BitXor));
    if (accept("escape")) operands.add(pattern(Precedence::BitXor));
  } else {
    if (!accept_any("regexp", "rlike")) fail_expecting("IN, BETWEEN, LIKE or REGEXP");
    op = Operator::Match;
    operands.add(pattern(Precedence::Predicate));
  }
  return operation(first, op, operands.list());
}

// The right side of LIKE, REGEXP and their kin. `above` is MySQL's rule. MariaDB takes any arithmetic, and goes on
// through a negated test: `a LIKE b NOT IN (c)` is a LIKE (b NOT IN (c)).
const Expr* Grammar::pattern(Precedence above) {
  if (!mariadb()) return binary(above);
  Level level(*this);
  const Span first = peek().span;
  const Expr* value = bit_expression();
  while (at("not") && !at("not", "null")) {
    level.link();
    value = predicate(first, value);
  }
  return value;
}

const Expr* Grammar::operand() {
  const Lexeme& sign = peek();
  if (at_interval()) {
    const Expr* amount = interval();
    const Lexeme& plus = peek();
    expect("+");
    // The servers take all up to the next AND, OR or XOR for the date.
    return operation(sign.span, Operator::Arithmetic, {amount, binary(Precedence::And)}, symbol_of(plus));
  }
  if (!accept_any("-", "+", "~", "!", "binary")) return primary();
  Level level(*this);
  const Expr* value = operand();
  if (sign.key == "+") return value;
  if (sign.key == "binary") return make(sign.span, Cast{value, {.path = path_of(sign.key, sign.span)}});
  const Operator op = sign.key == "-" ? Operator::Arithmetic : sign.key == "!" ? Operator::Not : Operator::Other;
  return operation(sign.span, op, {value}, symbol_of(sign));
}

// INTERVAL(a, b) is a function, and INTERVAL (a) DAY is not.
bool Grammar::at_interval() const {
  if (!at("interval")) return false;
  if (peek(1).key != "(" || starts_query(peek(2), peek(3))) return true;
  for (size_t ahead = 2; position() + ahead < peek(1).closer; ++ahead) {
    if (peek(ahead).key == ",") return false;
    if (peek(ahead).key == "(") ahead = peek(ahead).closer - position();
  }
  return true;
}

const Expr* Grammar::interval() {
  const Span first = peek().span;
  expect("interval");
  const Expr* amount = expression();
  time_unit();
  return operation(first, Operator::Other, {amount});
}

bool Grammar::accept_time_unit() {
  return accept_any("microsecond", "second", "minute", "hour", "day", "week", "month", "quarter", "year",
                    "sql_tsi_second", "sql_tsi_minute", "sql_tsi_hour", "sql_tsi_day", "sql_tsi_week", "sql_tsi_month",
                    "sql_tsi_quarter", "sql_tsi_year");
}

void Grammar::time_unit() {
  if (!accept_time_unit() &&
      !accept_any("second_microsecond", "minute_microsecond", "minute_second", "hour_microsecond", "hour_second",
                  "hour_minute", "day_microsecond", "day_second", "day_minute", "day_hour", "year_month")) {
    fail_expecting("a unit of time, such as DAY");
  }
}

}  // namespace guard::sql::mysql
