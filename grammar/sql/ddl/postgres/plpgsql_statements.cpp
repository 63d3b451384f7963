#include <fmt/core.h>

#include "grammar/sql/ddl/postgres/plpgsql_reader.h"

namespace guard::sql::postgres {

std::string_view PlpgsqlReader::expressions(std::initializer_list<std::string_view> stops) {
  const std::string_view text = lexer_.take_until(stops);
  add(StepKind::Expressions, text);
  return text;
}

// `=` may be the start of a longer symbol, as in `x=-1`.
bool PlpgsqlReader::accept_assignment() {
  const Lexeme token = lexer_.peek();
  if (!token.text.starts_with('=')) return lexer_.accept(":=");
  lexer_.seek(token.span.begin + 1);
  return true;
}

void PlpgsqlReader::declaration() {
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

void PlpgsqlReader::accept_scroll() {
  lexer_.accept("no");
  lexer_.accept("scroll");
}

void PlpgsqlReader::cursor_declaration() {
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

void PlpgsqlReader::cursor_arguments() {
  if (!lexer_.accept("(")) return;
  do {
    Lexer named = lexer_;
    named.next();
    if (named.next().is_any({":=", "=>"})) lexer_ = named;
    expressions({","});
  } while (lexer_.accept(","));
  expect(")");
}

void PlpgsqlReader::statement() {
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

bool PlpgsqlReader::simple_statement(const Lexeme& word) {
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

void PlpgsqlReader::raise() {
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

void PlpgsqlReader::diagnostics() {
  lexer_.take_until({"diagnostics", ";"});
  expect("diagnostics");
  do {
    target();
    lexer_.take_until({",", ";"});
  } while (lexer_.accept(","));
}

void PlpgsqlReader::fetch() {
  if (lexer_.peek().is_any({"next", "prior", "first", "last", "absolute", "relative", "forward", "backward"})) {
    lexer_.next();
  }
  // A count, or else the cursor, which is a variable.
  if (!lexer_.accept("all")) expressions({"from", "in", "into", ";"});
  lexer_.take_until({"into", ";"});
  if (lexer_.accept("into")) targets();
}

void PlpgsqlReader::query(std::string_view stop) {
  if (lexer_.accept("execute")) return dynamic(stop);
  add(StepKind::Statement, lexer_.take_until({stop}));
}

void PlpgsqlReader::dynamic(std::string_view stop) {
  add(StepKind::Dynamic, lexer_.take_until({"into", "using", stop}));
  while (lexer_.peek().is_any({"into", "using"})) {
    if (lexer_.next().is("into")) {
      targets();
    } else {
      expressions({"into", stop});
    }
  }
}

void PlpgsqlReader::sql_statement() {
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

void PlpgsqlReader::targets() {
  lexer_.accept("strict");
  do {
    target();
  } while (lexer_.accept(","));
}

void PlpgsqlReader::target() {
  std::string_view record = name();
  bool whole = true;
  while (lexer_.peek().is_any({".", "["})) {
    if (lexer_.next().is(".")) {
      // Any part may be the record, since a label can stand before it.
      const std::string_view field = name();
      row_.assign(record, field);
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

}  // namespace guard::sql::postgres
