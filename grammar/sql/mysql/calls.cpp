#include <fmt/core.h>

#include "grammar/sql/mysql/grammar.h"
#include "src/base/text.h"

namespace guard::sql::mysql {

// At a name and its "(".
const Expr* Grammar::call() {
  const Lexeme& word = peek();
  const Path name = path_of(word.key.empty() ? descent::lower_case(word.text, arena()) : word.key, word.span);
  const Keyword traits = find_keyword(dialect_, name.front().text);
  if (word.key.empty()) {
    take_name();
    return call_by_name(name, traits.is(Keyword::Quotable) ? traits : Keyword{});
  }
  if (traits.is(Keyword::Attached) && !word.reserved) {
    advance();
    try {
      return call_by_name(name, {});
    } catch (descent::SyntaxError& error) {
      error.fault.help = fmt::format("remove the space after `{}`: with it, this is not the built-in", word.text);
      throw;
    }
  }
  if (const Expr* special = special_call()) return special;
  if (traits.plain_counts == 0 && traits.window_counts == 0) {
    if (word.reserved) fail_expecting("an expression");
    fail(word.span, fmt::format("`{}` is a keyword, and no function", word.text), hint());
  }
  advance();
  return call_by_name(name, traits);
}

// At the "(" after the name.
const Expr* Grammar::call_by_name(Path name, Keyword traits) {
  const Span first = name.front().span;
  const std::string_view function = name.back().text;
  Parts parts{ExprsBuilder(arena()), ExprsBuilder(arena())};
  const bool aggregate = traits.window_counts != 0 && traits.plain_counts != 0;
  expect("(");
  // count(*) and count(DISTINCT a, b) stand where count(a) does.
  const bool counts_rows = aggregate && function == "count" && (at_any("*", "distinct") || at("all", "*"));
  if (aggregate && function != "last_value") {
    aggregate_arguments(function, traits, parts);
  } else if (traits.is(Keyword::Precision) && !at(")")) {
    if (!at(Lex::Integer)) fail_expecting("a number of digits");
    parts.arguments.add(literal(LiteralKind::Integer));
  } else if (!mariadb() && traits.window_counts != 0 && is_one_of(function, {"lag", "lead", "ntile"})) {
    row_offset_arguments(function, parts);
  } else if (!at(")")) {
    parts.arguments.add_all(expressions());
  }
  close_list();
  const bool windowed = traits.window_counts != 0 && window_suffix(function, parts);

  const size_t count = counts_rows ? 1 : parts.arguments.list().size();
  const uint8_t bit = Keyword::count_bit(count);
  if (((windowed ? traits.window_counts : traits.plain_counts) & bit) == 0) {
    if ((traits.window_counts & bit) != 0) fail_expecting_any({"over"});
    fail(since(first), fmt::format("`{}` does not take {} argument{}", function, count, count == 1 ? "" : "s"));
  }
  // A word that the server does not know is left to the list of built-ins, but only in its plainest spelling. That list
  // has json_table, which is built in only after FROM.
  const bool plain = traits.builtin_counts == 0 && source({first.begin, first.end + 1}).ends_with('(') &&
                     !source(first).starts_with('`') && function != "json_table";
  const bool built_in = windowed || (traits.builtin_counts & bit) != 0;
  return make(first, Call{.name = name,
                          .arguments = parts.arguments.list(),
                          .clauses = parts.clauses.list(),
                          .form = built_in || plain || name.size() > 1 ? CallForm::Plain : CallForm::MaybeStored,
                          .windowed = windowed});
}

void Grammar::aggregate_arguments(std::string_view function, Keyword traits, Parts& parts) {
  const bool distinct = traits.is(Keyword::Distinct) && accept_any("distinct", "distinctrow");
  const bool collects = function == "group_concat" || (mariadb() && function == "json_arrayagg");
  if (!collects && !(distinct && function == "count")) accept("all");
  if (function == "count" && !distinct && accept("*")) return;
  parts.arguments.add_all(expressions());
  if (!collects) return;
  parts.clauses.add_all(order_by());
  if (function == "group_concat" && accept("separator")) text_or_bytes();
  if (!mariadb()) return;
  Query rows;
  limit(rows);
  for (const Expr* count : {rows.limit, rows.offset}) {
    if (count != nullptr) parts.clauses.add(count);
  }
}

// In MySQL the number of rows or buckets is a constant, and no expression.
void Grammar::row_offset_arguments(std::string_view function, Parts& parts) {
  if (function != "ntile") {
    parts.arguments.add(expression());
    if (!accept(",")) return;
  }
  parts.arguments.add(at(Lex::Variable) ? variable() : row_count());
  if (accept(",")) parts.arguments.add(expression());
}

bool Grammar::window_suffix(std::string_view function, Parts& parts) {
  if (!mariadb()) {
    if (function == "nth_value" && accept("from")) expect_any("first", "last");
    const bool picks_row = function.ends_with("_value") || function == "lag" || function == "lead";
    if (picks_row && accept_any("respect", "ignore")) expect("nulls");
  }
  if (!accept("over")) return false;
  over(parts.clauses);
  return true;
}

// A call whose parentheses hold more than a list of expressions, or else null.
const Expr* Grammar::special_call() {
  const Lexeme& word = peek();
  if (at("cast")) return cast();
  if (at("convert")) return convert();
  if (mariadb() && at_any("nextval", "lastval", "setval")) return sequence_call();
  // The idiom that makes an upsert report the id of the row that it found. It gives back its argument, and sets only
  // what the INSERT sets anyway.
  if (in_upsert_ && at("last_insert_id") && peek(2).key != ")") {
    advance();
    expect("(");
    const Expr* id = expression();
    expect(")");
    return operation(word.span, Operator::Other, {id});
  }
  if (accept("row")) {
    const Exprs fields = arguments();
    if (fields.size() < 2) fail(since(word.span), "a ROW has at least two values");
    return operation(word.span, Operator::Row, fields);
  }
  if (mariadb() ? at("value") || (in_upsert_ && at("values")) : at("values")) {
    advance();
    expect("(");
    const Path name = path("a column name");
    expect(")");
    return make(word.span, InsertedValue{name});
  }

  const size_t start = position();
  rewind(start + 2);
  Parts parts{ExprsBuilder(arena()), ExprsBuilder(arena())};
  if (!special_arguments(word.key, parts)) {
    rewind(start);
    return nullptr;
  }
  expect(")");
  const bool windowed = word.key.starts_with("percentile_");
  if (windowed) {
    expect("within", "group", "(", "order", "by");
    parts.clauses.add(expression());
    sort_direction();
    expect(")", "over");
    over(parts.clauses);
  }
  return make(word.span, Call{.name = path_of(word.key, word.span),
                              .arguments = parts.arguments.list(),
                              .clauses = parts.clauses.list(),
                              .form = CallForm::Keyword,
                              .windowed = windowed});
}

// Reads nothing and gives false for a function with no syntax of its own.
bool Grammar::special_arguments(std::string_view function, Parts& parts) {
  const auto is = [&](auto... names) { return is_one_of(function, {names...}); };
  ExprsBuilder& values = parts.arguments;
  if (is("extract")) {
    time_unit();
    expect("from");
    values.add(expression());
  } else if (is("position")) {
    values.add(bit_expression());
    expect("in");
    values.add(expression());
  } else if (is("substring", "substr", "mid")) {
    values.add(expression());
    const bool worded = at("from");
    expect_any(",", "from");
    values.add(expression());
    if (accept(worded ? "for" : ",")) values.add(expression());
  } else if (is("trim") || (mariadb() && is("trim_oracle"))) {
    trim_arguments(parts);
  } else if (is("char", "character")) {
    values.add_all(expressions());
    if (accept("using")) charset_name();
  } else if (is("date_add", "date_sub", "adddate", "subdate", "timestampadd", "timestampdiff", "get_format")) {
    date_arguments(function, parts);
  } else if (is("default")) {
    values.add(column());
  } else if (is("weight_string")) {
    weight_string_arguments(parts);
  } else if (!mariadb() && is("json_value")) {
    values.add(simple_expression());
    expect(",");
    values.add(text_literal());
    if (accept("returning")) cast_type();
    json_fallbacks(values);
  } else if (mariadb() && is("percentile_cont", "percentile_disc")) {
    values.add(expression());
  } else if (mariadb() && is("column_create", "column_add", "column_get")) {
    dynamic_column_arguments(function, parts);
  } else {
    return false;
  }
  return true;
}

void Grammar::trim_arguments(Parts& parts) {
  const bool has_side = accept_any("both", "leading", "trailing");
  const Expr* first = has_side && at("from") ? nullptr : expression();
  if (has_side || at("from")) {
    expect("from");
    parts.arguments.add(expression());
  }
  if (first != nullptr) parts.arguments.add(first);
}

void Grammar::date_arguments(std::string_view function, Parts& parts) {
  if (function == "get_format") {
    expect_any("date", "time", "datetime", "timestamp");
  } else {
    if (function.starts_with("timestamp")) {
      if (!accept_time_unit()) fail_expecting("a unit of time, such as DAY");
      expect(",");
    }
    parts.arguments.add(expression());
  }
  expect(",");
  const bool takes_interval = function.starts_with("date_") || (function.ends_with("date") && at_interval());
  parts.arguments.add(takes_interval ? interval() : expression());
}

void Grammar::dynamic_column_arguments(std::string_view function, Parts& parts) {
  if (function == "column_add") {
    parts.arguments.add(expression());
    expect(",");
  }
  do {
    parts.arguments.add(expression());
    expect(",");
    parts.arguments.add(expression());
    if (function == "column_get" && !at("as")) fail_expecting_any({"as"});
    if (accept("as")) cast_type();
  } while (function != "column_get" && accept(","));
}

void Grammar::weight_string_arguments(Parts& parts) {
  parts.arguments.add_all(expressions());
  if (accept("as")) cast_type();
  if (!mariadb() || !accept("level")) return;
  do {
    expect(Lex::Integer, "a level");
    sort_direction();
    accept("reverse");
  } while (accept_any(",", "-"));
}

// NULL ON EMPTY, DEFAULT 'x' ON ERROR and the like.
void Grammar::json_fallbacks(ExprsBuilder& into) {
  while (accept_any("null", "error", "default")) {
    if (previous().key == "default") into.add(operand());
    expect("on");
    expect_any("empty", "error");
  }
}

const Expr* Grammar::full_text_match() {
  const Lexeme& word = advance();
  ExprsBuilder values(arena());
  const bool grouped = accept("(");
  values.add_all(comma_list([&] { return column(); }));
  if (grouped) close_list();
  expect("against", "(");
  values.add(bit_expression());
  if (!accept("in", "boolean", "mode")) {
    if (accept("in")) expect("natural", "language", "mode");
    if (accept("with")) expect("query", "expansion");
  }
  expect(")");
  return keyword_call(word, values.list());
}

// The sequence's name becomes a string, as it is in PostgreSQL.
const Expr* Grammar::sequence_call() {
  const Lexeme& word = advance();
  const bool worded = accept("value");
  expect(worded ? "for" : "(");
  const Span name = table_name().front().span;
  ExprsBuilder values(arena());
  values.add(make(name, Literal{LiteralKind::String, source(since(name))}));
  if (word.key == "setval") {
    expect(",");
    values.add_all(comma_list([&] { return operand(); }));
  }
  if (!worded) expect(")");
  const std::string_view function = word.key == "next" ? "nextval" : word.key == "previous" ? "lastval" : word.key;
  return keyword_call({.span = word.span, .key = function}, values.list());
}

const Expr* Grammar::keyword_call(const Lexeme& word, Exprs values) {
  return make(word.span, Call{.name = path_of(word.key, word.span), .arguments = values, .form = CallForm::Keyword});
}

}  // namespace guard::sql::mysql
