#include "grammar/sql/sqlite/sqlite.h"

#include <sqlite3.h>

#include "grammar/sql/sqlite/grammar.h"
#include "grammar/sql/sqlite/lexer.h"
#include "grammar/sql/sqlite/library.h"
#include "src/base/text.h"

namespace guard::sql::sqlite {

Grammar::Grammar(std::string_view text, descent::Reading reading, Arena& arena)
    : Clauses(std::make_unique<Lexer>(text, reading, arena)) {}

bool Grammar::is_name(const Lexeme& lexeme) {
  return (lexeme.kind == Lex::Word && !lexeme.reserved) || lexeme.kind == Lex::QuotedName || lexeme.kind == Lex::String;
}

bool Grammar::at_join_word() const { return at_any("natural", "left", "right", "full", "outer", "inner", "cross"); }

bool Grammar::at_bare_alias() const {
  if (!at_name() || at_join_word() || at("indexed")) return false;
  return !at("window") || !is_name(peek(1)) || peek(2).key != "as";
}

bool Grammar::at_other_statement() const {
  return at_any("alter", "analyze", "attach", "begin", "commit", "create", "detach", "drop", "end", "explain", "pragma",
                "reindex", "release", "rollback", "savepoint", "vacuum");
}

std::string_view Grammar::implied_name(const Expr& value, Span span) const {
  // In a subquery a collated column keeps its own name, and TRUE gets a numbered one.
  const auto* applied = std::get_if<Operation>(&value.node);
  const auto* constant = std::get_if<Literal>(&value.node);
  if ((applied != nullptr && applied->op == Operator::Collate) || (constant != nullptr && constant->may_be_column)) {
    return {};
  }
  // A comment after the expression is part of the name.
  return trim(source({span.begin, peek().span.begin}));
}

std::string Grammar::hint() const {
  const std::string_view before = previous().key;
  if (at("#")) return "a comment starts with `--`";
  if (at("for") || (before == "for" && at_any("update", "share"))) {
    return "SQLite has no row locks: a write locks the whole database";
  }
  if (at("on", "conflict") || (before == "conflict" && at("do"))) {
    return "after INSERT ... SELECT, put a WHERE before ON CONFLICT, even `WHERE true`";
  }
  if (at("duplicate", "key")) return "SQLite's upsert is ON CONFLICT (key) DO UPDATE SET";
  if (before == "interval") return "SQLite has no intervals: write date(value, '+1 day')";
  if (at(Lex::Placeholder) && before == "in") return "a list is bound as JSON: IN (SELECT value FROM json_each(?))";
  return common_hint('"');
}

Parsed parse(std::string_view text, Arena& arena) {
  Parsed parsed = Grammar(text, descent::Reading::Statement, arena).only_statement();
  if (!parsed.faults.empty()) return parsed;
  if (std::optional<Fault> objection = library_objection(text)) parsed.faults.push_back(std::move(*objection));
  return parsed;
}

std::vector<Token> tokenize(std::string_view text) {
  Arena arena;
  return Lexer(text, descent::Reading::Statement, arena).tokens();
}

std::string grammar_version() { return std::string("SQLite ") + sqlite3_libversion(); }

std::unique_ptr<descent::Parser> open_script(std::string_view text, Arena& arena) {
  return std::make_unique<Grammar>(text, descent::Reading::Script, arena);
}

}  // namespace guard::sql::sqlite
