#pragma once

#include "grammar/sql/ddl/postgres/plpgsql.h"
#include "grammar/sql/ddl/postgres/trigger_row.h"
#include "grammar/sql/postgres/lexer.h"

namespace guard::sql::postgres {

class PlpgsqlReader {
 public:
  PlpgsqlReader(std::string_view body, Arena& arena) : body_(body), lexer_(body), arena_(arena) {}

  Procedure run();

 private:
  // ---- plpgsql.cpp: blocks and control flow, which give each step its condition
  [[noreturn]] static void fail(std::string_view expected);
  void expect(std::string_view word);
  std::string_view name();
  void add(StepKind kind, std::string_view text);
  void label();
  void end_label();
  void block();
  // Whether the script may go on after one of them.
  bool handlers(size_t first_step, bool block_raises);
  // Whether the last of them raises an error.
  bool statements(const ddl::Condition* condition);
  bool control_statement(const Lexeme& word);
  void branches(const Lexeme& opening, std::initializer_list<std::string_view> next_branch, bool has_subject);
  const ddl::Condition* test(std::string_view expression);
  void loop(const Lexeme& word);
  void loop_head(const Lexeme& word);
  void exit_statement();
  void return_statement();

  // ---- plpgsql_statements.cpp: declarations and all other statements, which give the steps
  std::string_view expressions(std::initializer_list<std::string_view> stops);
  bool accept_assignment();
  void declaration();
  void accept_scroll();
  void cursor_declaration();
  void cursor_arguments();
  void statement();
  bool simple_statement(const Lexeme& word);
  void raise();
  void diagnostics();
  void fetch();
  void query(std::string_view stop);
  void dynamic(std::string_view stop);
  void sql_statement();
  void targets();
  void target();

  std::string_view body_;
  Lexer lexer_;
  Arena& arena_;
  Procedure result_;
  TriggerRow row_;
  const ddl::Condition* condition_ = nullptr;     // of the branches and loops around
  const ddl::Condition* not_returned_ = nullptr;  // under which nothing above has left the routine or its block
  std::vector<std::string_view> loop_labels_;
  std::string_view label_;  // of the present statement
  size_t raises_ = 0;       // of errors, so far
  int depth_ = 0;
};

}  // namespace guard::sql::postgres
