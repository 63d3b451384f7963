#include <fmt/core.h>

#include <array>

#include "grammar/sql/descent/clauses.h"
#include "src/base/text.h"

namespace guard::sql::descent {
namespace {

constexpr std::array<std::string_view, 7> opening_words = {"select",  "insert", "update", "delete",
                                                           "replace", "values", "with"};
constexpr std::array<std::string_view, 8> clause_words = {"from",  "where", "group", "having",
                                                          "order", "limit", "union", "values"};

std::string did_you_mean(std::string_view word, std::span<const std::string_view> candidates) {
  const std::string_view meant = word.size() < 4 ? "" : closest_word(word, candidates);
  return meant.empty() || meant == word ? "" : fmt::format("did you mean `{}`?", upper_case(meant));
}

}  // namespace

Parsed Clauses::only_statement() {
  Parsed parsed;
  try {
    next_statement();
    parsed.query = first_statement();
  } catch (SyntaxError& error) {
    faults().push_back(std::move(error.fault));
  }
  parsed.faults = std::move(faults());
  return parsed;
}

const Query* Clauses::first_statement() {
  const Lexeme first = peek();
  if (at_other_statement()) {
    refuse(FaultKind::StatementKind, first.span, fmt::format("`{}` is not a query or a write", upper_case(first.key)),
           "a tool runs one SELECT, INSERT, REPLACE, UPDATE or DELETE");
    return nullptr;
  }
  const Query* statement = nullptr;
  if (at_query_or_write()) {
    statement = query_or_write();
    if (!at_end()) fail_expecting("the end of the statement");
  } else if (!at_end()) {
    fail_expecting("SELECT, INSERT, UPDATE or DELETE");
  }
  if (next_statement() && !peek().span.empty()) {
    refuse(FaultKind::MultipleStatements, peek().span, "a second statement starts here",
           "a tool runs one statement: give each its own grant");
  } else if (statement == nullptr) {
    fail(first.span, "the statement is empty");
  }
  return statement;
}

std::string Clauses::common_hint(char quote) const {
  const Lexeme& found = peek();
  const Lexeme& before = previous();
  if (position() == 0) return did_you_mean(found.key, opening_words);
  if (source(found.span).starts_with("::")) return "write a cast as CAST(value AS type)";
  if (at("ilike") || at("not", "ilike") || before.key == "ilike") {
    return "ILIKE is PostgreSQL's: write lower(a) LIKE lower(b)";
  }
  if (before.key == "top") return "TOP is SQL Server's: end the query with LIMIT";
  if (before.key == "distinct" && at("on")) return "DISTINCT ON is PostgreSQL's: rank the rows with row_number()";
  if (found.kind == Lex::Placeholder && (before.key == "from" || before.key == "join" || before.key == "into")) {
    return "a placeholder stands for a value, never for a name";
  }
  if (before.key == "," && (at_end() || at_any(")", "from", "where", "order"))) return "remove the comma before it";
  if (found.reserved && (before.key == "," || before.key == "." || before.key == "as" || before.key == "from")) {
    return fmt::format("to use a keyword as a name, quote it: {0}{1}{0}", quote, found.text);
  }
  // A misspelt keyword is often taken for an alias, so that the parse fails one lexeme later.
  std::string meant = did_you_mean(found.key, clause_words);
  return meant.empty() && !before.reserved ? did_you_mean(before.key, clause_words) : meant;
}

}  // namespace guard::sql::descent
