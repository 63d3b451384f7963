#include "grammar/sql/ddl/postgres/plpgsql.h"

#include <fmt/core.h>

#include <unordered_set>
#include <utility>

#include "grammar/sql/ddl/change.h"
#include "grammar/sql/postgres/lexer.h"
#include "grammar/sql/postgres/raw_tree.h"
#include "src/base/input_limits.h"

namespace guard::sql::postgres {
namespace {

constexpr std::string_view implicit_variables[] = {
    "found", "sqlerrm",  "sqlstate",   "tg_argv",       "tg_level",        "tg_name", "tg_nargs",
    "tg_op", "tg_relid", "tg_relname", "tg_table_name", "tg_table_schema", "tg_when"};

// Handing a trigger's row back reads none of it. This gives what is left of RETURN's expression without that.
std::string without_returned_row(std::string_view expression) {
  std::string rest(expression);
  bool only_rows = true;
  bool one_case = Lexer(expression).accept("case");
  Lexer lexer(expression);
  for (Lexeme previous, token = lexer.next(); token; previous = std::exchange(token, lexer.next())) {
    only_rows = only_rows && token.is_any({"new", "old", "null", "coalesce", "(", ",", ")"});
    if ((token.is("case") && previous) || previous.is("end")) one_case = false;
    if (token.is_any({"new", "old"}) && previous.is_any({"then", "else"}) &&
        lexer.peek().is_any({"when", "else", "end"})) {
      rest.replace(token.span.begin, token.text.size(), "'' ");
    }
  }
  return only_rows ? "" : one_case ? rest : std::string(expression);
}

class Reader {
 public:
  Reader(std::string_view body, Arena& arena) : body_(body), lexer_(body), arena_(arena) {}

  Procedure run() {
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
    for (const auto& [record, field] : assigned_fields_) {
      if (record == "new" || returned_.contains(record)) result_.assigned_columns.push_back(field);
    }
    return std::move(result_);
  }

 private:
  [[noreturn]] void fail(std::string_view expected) const {
    refuse(FaultKind::Syntax, {}, fmt::format("expected {} in PL/pgSQL", expected));
  }

  void expect(std::string_view word) {
    if (!lexer_.accept(word)) fail(fmt::format("`{}`", word));
  }

  std::string_view name() {
    const Lexeme token = lexer_.next();
    if (!token.is_name() && token.kind != TokenKind::Placeholder) fail("a name");
    return arena_.text(token.name());
  }

  void add(StepKind kind, std::string_view text) {
    if (!text.empty()) result_.steps.push_back({kind, text, condition_.empty() ? early_return_ : condition_});
  }

  std::string_view expressions(std::initializer_list<std::string_view> stops) {
    const std::string_view text = lexer_.take_until(stops);
    add(StepKind::Expressions, text);
    return text;
  }

  // `=` may be the start of a longer symbol, as in `x=-1`.
  bool accept_assignment() {
    const Lexeme token = lexer_.peek();
    if (!token.text.starts_with('=')) return lexer_.accept(":=");
    lexer_.seek(token.span.begin + 1);
    return true;
  }

  void label() {
    if (!lexer_.accept("<<")) return;
    result_.variables.push_back(name());
    expect(">>");
  }

  void end_label() {
    if (lexer_.peek().is_name()) name();
  }

  void block() {
    while (lexer_.accept("declare")) {
      while (!lexer_.peek().is_any({"begin", "declare"})) declaration();
    }
    expect("begin");
    const size_t first = result_.steps.size();
    statements({});
    if (lexer_.accept("exception")) handlers(first);
    expect("end");
    end_label();
  }

  // A handler undoes the steps of its block, so it is a condition on them too.
  void handlers(size_t first_step) {
    const size_t end_step = result_.steps.size();
    std::string_view caught;
    while (lexer_.accept("when")) {
      caught = lexer_.take_until({"then"});
      expect("then");
      statements(caught);
    }
    if (end_step == first_step + 1) caught = ddl::unless_it_fails;
    for (size_t i = first_step; i < end_step; ++i) {
      if (result_.steps[i].condition.empty()) result_.steps[i].condition = caught;
    }
  }

  void declaration() {
    result_.variables.push_back(name());
    if (lexer_.accept("alias")) {
      expect("for");
      result_.loses_track_of_row |= lexer_.peek().is_any({"new", "old"});
      lexer_.take_until({";"});
    } else if (accept_scroll(), lexer_.accept("cursor")) {
      cursor_declaration();
    } else {
      while (lexer_.peek() && !lexer_.peek().is(";")) {
        if (accept_assignment() || lexer_.accept("default")) {
          expressions({";"});
        } else {
          lexer_.next();
        }
      }
    }
    expect(";");
  }

  void accept_scroll() {
    lexer_.accept("no");
    lexer_.accept("scroll");
  }

  void cursor_declaration() {
    if (lexer_.accept("(")) {
      do {
        result_.variables.push_back(name());
        lexer_.take_until({","});
      } while (lexer_.accept(","));
      expect(")");
    }
    if (!lexer_.accept("is")) expect("for");
    add(StepKind::Statement, lexer_.take_until({";"}));
  }

  void cursor_arguments() {
    if (!lexer_.accept("(")) return;
    do {
      Lexer named = lexer_;
      named.next();
      if (named.next().is_any({":=", "=>"})) lexer_ = named;
      expressions({","});
    } while (lexer_.accept(","));
    expect(")");
  }

  std::string_view both(std::string_view outer, std::string_view inner) {
    constexpr size_t longest = 2000;
    if (outer.empty() || inner.empty()) return outer.empty() ? inner : outer;
    return outer.size() + inner.size() > longest ? "many conditions" : arena_.text(fmt::format("{};{}", outer, inner));
  }

  void statements(std::string_view condition) {
    if (++depth_ > limits::sql_depth) refuse_depth({});
    const std::string_view outer = std::exchange(condition_, both(condition_, condition));
    while (!lexer_.peek().is_any({"end", "exception", "elsif", "elseif", "else", "when", ""})) {
      label();
      statement();
      expect(";");
    }
    condition_ = outer;
    --depth_;
  }

  void statement() {
    const Lexer start = lexer_;
    const Lexeme word = lexer_.next();
    const Lexeme after = lexer_.peek();
    // Most keywords may also name a variable.
    const bool assigns = after.is_any({":=", ".", "["}) || after.text.starts_with('=');
    if (assigns) {
      lexer_ = start;
      target();
      if (!accept_assignment()) fail("`:=`");
      expressions({";"});
    } else if (word.is_any({"declare", "begin"})) {
      lexer_ = start;
      block();
    } else if (!control_statement(word) && !simple_statement(word)) {
      lexer_ = start;
      sql_statement();
    }
  }

  bool control_statement(const Lexeme& word) {
    if (word.is("if")) {
      branches(word, {"elsif", "elseif"});
    } else if (word.is("case")) {
      expressions({"when"});
      expect("when");
      branches(word, {"when"});
    } else if (word.is("loop")) {
      loop_body(word.text);
    } else if (word.is_any({"while", "for", "foreach"})) {
      loop_head(word);
      const std::string_view head = body_.substr(word.span.begin, lexer_.offset() - word.span.begin);
      expect("loop");
      loop_body(head);
    } else if (word.is_any({"exit", "continue"})) {
      lexer_.take_until({"when", ";"});
      if (lexer_.accept("when")) expressions({";"});
    } else if (word.is("return")) {
      return_statement();
    } else {
      return false;
    }
    return true;
  }

  void branches(const Lexeme& opening, std::initializer_list<std::string_view> next_branch) {
    std::string_view condition;
    do {
      condition = both(condition, expressions({"then"}));
      expect("then");
      statements(condition);
    } while (lexer_.peek().is_any(next_branch) && lexer_.next());
    if (lexer_.accept("else")) statements(condition);
    expect("end");
    expect(opening.text);
  }

  void loop_head(const Lexeme& word) {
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

  void loop_body(std::string_view head) {
    statements(head);
    expect("end");
    expect("loop");
    end_label();
  }

  void return_statement() {
    if (lexer_.accept("query")) return query(";");
    const bool goes_on = lexer_.accept("next");
    const std::string_view value = lexer_.take_until({";"});
    add(StepKind::Expressions, arena_.text(without_returned_row(value)));
    for (Lexer words(value); const Lexeme word = words.next();) {
      if (word.is_name()) returned_.insert(arena_.text(word.name()));
    }
    if (!goes_on && !condition_.empty()) early_return_ = condition_;
  }

  bool simple_statement(const Lexeme& word) {
    if (word.is_any({"perform", "assert"})) {
      expressions({";"});
    } else if (word.is("raise")) {
      raise();
    } else if (word.is("execute")) {
      dynamic(";");
    } else if (word.is("get")) {
      diagnostics();
    } else if (word.is("open")) {
      name();
      cursor_arguments();
      accept_scroll();
      if (lexer_.accept("for")) query(";");
    } else if (word.is_any({"fetch", "move"})) {
      fetch();
    } else if (word.is("close")) {
      name();
    } else {
      return word.is("null");
    }
    return true;
  }

  void raise() {
    if (lexer_.peek().is_any({"debug", "log", "info", "notice", "warning", "exception"})) lexer_.next();
    lexer_.take_until({",", "using", ";"});
    if (lexer_.accept(",")) expressions({"using", ";"});
    if (!lexer_.accept("using")) return;
    do {
      name();
      if (!accept_assignment()) fail("`=`");
      expressions({",", ";"});
    } while (lexer_.accept(","));
  }

  void diagnostics() {
    lexer_.take_until({"diagnostics", ";"});
    expect("diagnostics");
    do {
      target();
      lexer_.take_until({",", ";"});
    } while (lexer_.accept(","));
  }

  void fetch() {
    if (lexer_.peek().is_any({"next", "prior", "first", "last", "absolute", "relative", "forward", "backward"})) {
      lexer_.next();
    }
    // A count, or else the cursor, which is a variable.
    if (!lexer_.accept("all")) expressions({"from", "in", "into", ";"});
    lexer_.take_until({"into", ";"});
    if (lexer_.accept("into")) targets();
  }

  void query(std::string_view stop) {
    if (lexer_.accept("execute")) return dynamic(stop);
    add(StepKind::Statement, lexer_.take_until({stop}));
  }

  void dynamic(std::string_view stop) {
    add(StepKind::Dynamic, lexer_.take_until({"into", "using", stop}));
    while (lexer_.peek().is_any({"into", "using"})) {
      if (lexer_.next().is("into")) {
        targets();
      } else {
        expressions({"into", stop});
      }
    }
  }

  void sql_statement() {
    const std::string_view text = lexer_.take_until({";"});
    const auto begin = static_cast<size_t>(text.data() - body_.data());
    const Lexer end = std::exchange(lexer_, Lexer(body_.substr(0, begin + text.size()), begin));
    const bool imports = lexer_.peek().is("import");
    Lexeme previous;
    Lexeme token = lexer_.next();
    while (token && (!token.is("into") || imports || previous.is_any({"insert", "merge"}))) {
      previous = std::exchange(token, lexer_.next());
    }
    if (token) {
      targets();
      const std::string_view before = text.substr(0, token.span.begin - begin);
      add(StepKind::Statement, arena_.text(fmt::format("{} {}", before, text.substr(lexer_.offset() - begin))));
    } else {
      add(StepKind::Statement, text);
    }
    lexer_ = end;
  }

  void targets() {
    lexer_.accept("strict");
    do {
      target();
    } while (lexer_.accept(","));
  }

  void target() {
    std::string_view record = name();
    bool whole = true;
    while (lexer_.peek().is_any({".", "["})) {
      if (lexer_.next().is(".")) {
        // Any part may be the record, since a label can stand before it.
        const std::string_view field = name();
        assigned_fields_.emplace_back(record, field);
        record = field;
      } else {
        do {
          expressions({":"});
        } while (lexer_.accept(":"));
        expect("]");
        whole = false;
      }
    }
    result_.loses_track_of_row |= whole && record == "new";
  }

  std::string_view body_;
  Lexer lexer_;
  Arena& arena_;
  Procedure result_;
  std::string_view condition_;
  std::string_view early_return_;  // the condition of a RETURN above, on which all that follows depends
  std::vector<std::pair<std::string_view, std::string_view>> assigned_fields_;
  std::unordered_set<std::string_view> returned_;
  int depth_ = 0;
};

}  // namespace

Procedure read_plpgsql(std::string_view body, Arena& arena) { return Reader(body, arena).run(); }

}  // namespace guard::sql::postgres
