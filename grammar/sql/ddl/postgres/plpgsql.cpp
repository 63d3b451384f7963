#include <fmt/core.h>

#include "grammar/sql/ddl/postgres/if_condition.h"
#include "grammar/sql/ddl/postgres/plpgsql_reader.h"
#include "grammar/sql/postgres/raw.h"
#include "src/base/input_limits.h"
#include "src/base/text.h"

namespace guard::sql::postgres {
namespace {

constexpr std::string_view implicit_variables[] = {
    "found", "sqlerrm",  "sqlstate",   "tg_argv",       "tg_level",        "tg_name", "tg_nargs",
    "tg_op", "tg_relid", "tg_relname", "tg_table_name", "tg_table_schema", "tg_when"};

// At a statement.
bool raises_error(Lexer lexer) {
  return lexer.accept("raise") && !lexer.peek().is_any({"debug", "log", "info", "notice", "warning"});
}

bool may_change_anything(const Step& step) {
  return step.kind == StepKind::Statement || step.kind == StepKind::Dynamic;
}

// `errors` stand between WHEN and THEN.
Forgiven forgiven_by(std::string_view errors) {
  Forgiven most = Forgiven::NothingToDo;
  Lexer lexer(errors);
  while (const Lexeme token = lexer.next()) {
    const std::string error = ascii_lower(token.text);
    const bool nothing_to_do = error.starts_with("undefined_") || error.starts_with("duplicate_") ||
                               is_one_of(error, {"invalid_schema_name", "'3f000'", "'42701'", "'42703'", "'42704'",
                                                 "'42710'", "'42723'", "'42883'", "'42p01'", "'42p06'", "'42p07'"});
    if (nothing_to_do || token.is_any({"or", "sqlstate"})) continue;
    most = std::max(most, token.is("others") ? Forgiven::Others : Forgiven::Named);
  }
  return most;
}

}  // namespace

Procedure read_plpgsql(std::string_view body, Arena& arena) { return PlpgsqlReader(body, arena).run(); }

Procedure PlpgsqlReader::run() {
  result_.variables.assign(std::begin(implicit_variables), std::end(implicit_variables));
  // Options, such as `#variable_conflict use_column`.
  while (lexer_.accept("#")) {
    name();
    name();
  }
  label();
  block();
  lexer_.accept(";");
  if (lexer_.next() || lexer_.unclosed()) fail("the end");
  result_.assigned_columns = row_.assigned_columns();
  return std::move(result_);
}

void PlpgsqlReader::fail(std::string_view expected) {
  refuse(FaultKind::Syntax, {}, fmt::format("expected {} in PL/pgSQL", expected));
}

void PlpgsqlReader::expect(std::string_view word) {
  if (!lexer_.accept(word)) fail(fmt::format("`{}`", word));
}

std::string_view PlpgsqlReader::name() {
  const Lexeme token = lexer_.next();
  if (!token.is_name() && token.kind != TokenKind::Placeholder) fail("a name");
  return arena_.text(token.name());
}

void PlpgsqlReader::add(StepKind kind, std::string_view text) {
  if (!text.empty()) result_.steps.push_back({kind, text, ddl::both(not_returned_, condition_, arena_)});
}

void PlpgsqlReader::label() {
  label_ = {};
  if (!lexer_.accept("<<")) return;
  label_ = result_.variables.emplace_back(name());
  expect(">>");
}

void PlpgsqlReader::end_label() {
  if (lexer_.peek().is_name()) name();
}

void PlpgsqlReader::block() {
  while (lexer_.accept("declare")) {
    while (!lexer_.peek().is_any({"begin", "declare"})) declaration();
  }
  expect("begin");
  const size_t first = result_.steps.size();
  const ddl::Condition* not_returned_before = not_returned_;
  const size_t raises_before = raises_;
  statements(condition_);
  const bool returns = not_returned_ != not_returned_before;
  // An error may come before the RETURN.
  if (lexer_.accept("exception") && handlers(first, raises_ > raises_before) && returns)
    not_returned_ = ddl::both(not_returned_before, &ddl::unknown_condition, arena_);
  expect("end");
  end_label();
}

// A handler undoes the steps of its block, so it is a condition on them too, unless it makes the whole script fail.
bool PlpgsqlReader::handlers(size_t first_step, bool block_raises) {
  const size_t end_step = result_.steps.size();
  const ddl::Condition* not_returned_by_block = not_returned_;
  bool all_fail = true;
  Forgiven forgiven = Forgiven::None;
  while (lexer_.accept("when")) {
    const std::string_view errors = lexer_.take_until({"then"});
    expect("then");
    const bool fails = statements(&ddl::unknown_condition);
    all_fail &= fails;
    if (!fails || not_returned_ != nullptr) forgiven = std::max(forgiven, forgiven_by(errors));
  }
  if (all_fail && not_returned_ == not_returned_by_block) return false;
  const auto steps = std::span(result_.steps).subspan(first_step, end_step - first_step);
  const bool alone = !block_raises && (std::ranges::count_if(steps, may_change_anything) == 1 || steps.size() == 1);
  for (Step& step : steps) {
    step.condition = ddl::both(step.condition, alone ? &ddl::unless_it_fails : &ddl::unknown_condition, arena_);
    step.forgiven = std::max(step.forgiven, forgiven);
  }
  return true;
}

bool PlpgsqlReader::statements(const ddl::Condition* condition) {
  if (++depth_ > limits::sql_depth) refuse_depth({});
  const ddl::Condition* outer = std::exchange(condition_, condition);
  bool fails = false;
  while (!lexer_.peek().is_any({"end", "exception", "elsif", "elseif", "else", "when", ""})) {
    label();
    fails = raises_error(lexer_);
    raises_ += fails ? 1 : 0;
    statement();
    expect(";");
  }
  condition_ = outer;
  --depth_;
  return fails;
}

bool PlpgsqlReader::control_statement(const Lexeme& word) {
  if (word.is("if")) {
    branches(word, {"elsif", "elseif"}, false);
  } else if (word.is("case")) {
    const bool has_subject = !expressions({"when"}).empty();
    expect("when");
    branches(word, {"when"}, has_subject);
  } else if (word.is_any({"loop", "while", "for", "foreach"})) {
    loop(word);
  } else if (word.is_any({"exit", "continue"})) {
    exit_statement();
  } else if (word.is("return")) {
    return_statement();
  } else {
    return false;
  }
  return true;
}

void PlpgsqlReader::branches(const Lexeme& opening, std::initializer_list<std::string_view> next_branch,
                             bool has_subject) {
  ddl::Branches choice(has_subject ? &ddl::unknown_condition : condition_);
  do {
    const ddl::Condition* taken = choice.when(test(expressions({"then"})), arena_);
    expect("then");
    statements(taken);
  } while (lexer_.peek().is_any(next_branch) && lexer_.next());
  if (lexer_.accept("else")) statements(choice.otherwise());
  expect("end");
  expect(opening.text);
}

const ddl::Condition* PlpgsqlReader::test(std::string_view expression) {
  const IfCondition read = read_if_condition(expression, arena_);
  for (const ddl::Lookup* lookup : read.lookups) result_.steps.push_back({.kind = StepKind::Lookup, .lookup = lookup});
  return read.condition;
}

void PlpgsqlReader::loop(const Lexeme& word) {
  loop_labels_.push_back(label_);
  if (!word.is("loop")) {
    loop_head(word);
    expect("loop");
  }
  statements(&ddl::unknown_condition);
  expect("end");
  expect("loop");
  end_label();
  loop_labels_.pop_back();
}

void PlpgsqlReader::loop_head(const Lexeme& word) {
  if (word.is("while")) {
    expressions({"loop"});
    return;
  }
  result_.variables.push_back(arena_.text(lexer_.peek().name()));
  targets();
  if (lexer_.accept("slice")) lexer_.next();
  expect("in");
  lexer_.accept("reverse");
  Lexer ahead = lexer_;
  ahead.take_until({"..", "loop"});
  if (word.is("foreach")) {
    expect("array");
    expressions({"loop"});
  } else if (ahead.accept("..")) {
    do {
      expressions({"..", "by", "loop"});
    } while (lexer_.accept("..") || lexer_.accept("by"));
  } else if (lexer_.peek().is_any({"execute", "select", "with", "values", "table", "insert", "update", "delete",
                                   "merge", "explain", "show", "("})) {
    query("loop");
  } else {
    name();
    cursor_arguments();
  }
}

void PlpgsqlReader::exit_statement() {
  const std::string label = Lexer(lexer_.take_until({"when", ";"})).next().name();
  const bool leaves_block = !label.empty() && std::ranges::count(loop_labels_, label) == 0;
  if (leaves_block) not_returned_ = &ddl::unknown_condition;
  if (lexer_.accept("when")) expressions({";"});
}

void PlpgsqlReader::return_statement() {
  if (lexer_.accept("query")) return query(";");
  const bool goes_on = lexer_.accept("next");
  add(StepKind::Expressions, row_.hand_back(lexer_.take_until({";"}), arena_));
  if (!goes_on) not_returned_ = ddl::both(not_returned_, ddl::negation(condition_, arena_), arena_);
}

}  // namespace guard::sql::postgres
