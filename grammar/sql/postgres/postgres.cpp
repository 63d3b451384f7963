#include "grammar/sql/postgres/postgres.h"

#include <fmt/core.h>

#include "grammar/sql/postgres/lexer.h"
#include "grammar/sql/postgres/lowering.h"
#include "grammar/sql/postgres/raw_tree.h"

namespace guard::sql::postgres {
namespace {

Lexeme first_token(std::string_view text, const Raw& statement) {
  Lexer lexer(text, statement["stmt_location"].number());
  while (lexer.accept(";")) continue;
  return lexer.next();
}

}  // namespace

Parsed parse(std::string_view text, Arena& arena) {
  Parsed parsed;
  try {
    const RawTree tree(text, arena);
    const Raw& statements = tree.statements();
    if (statements.size() == 0) refuse(FaultKind::Syntax, {}, "the statement is empty");
    if (statements.size() > 1) {
      parsed.faults.push_back({FaultKind::MultipleStatements, first_token(text, statements.at(1)).span,
                               "a second statement starts here", "give each statement a grant of its own"});
    }
    const Raw& node = statements.at(0)["stmt"];
    if (!is_query_kind(node.kind())) {
      const Lexeme keyword = first_token(text, statements.at(0));
      refuse(FaultKind::StatementKind, keyword.span, fmt::format("`{}` is not a query or a write", keyword.text),
             "a tool runs one SELECT, VALUES, TABLE, INSERT, UPDATE, DELETE or MERGE");
    }
    parsed.query = Lowering(text, arena).whole_query(node);
  } catch (Refusal& refusal) {
    parsed.faults.push_back(std::move(refusal.fault));
  }
  return parsed;
}

std::vector<Token> tokenize(std::string_view text) {
  std::vector<Token> tokens;
  Lexer lexer(text);
  while (const Lexeme token = lexer.next()) tokens.push_back({token.kind, token.span});
  return tokens;
}

}  // namespace guard::sql::postgres
