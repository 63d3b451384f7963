#include "grammar/sql/mysql/mysql.h"

#include "grammar/sql/descent/word_table.h"
#include "grammar/sql/mysql/grammar.h"
#include "grammar/sql/mysql/lexer.h"

namespace guard::sql::mysql {
namespace {

constexpr std::array<descent::WordGroup<bool>, 1> other_statements = {{
    {true,
     "alter analyze backup begin binlog cache call case change check checksum clone commit create deallocate declare "
     "desc describe do drop execute explain flush for get grant handler help if import install kill load lock loop "
     "optimize prepare purge release rename repair repeat reset resignal restart revoke rollback savepoint set show "
     "shutdown signal start stop truncate uninstall unlock use while xa"},
}};
constexpr descent::WordTable<bool, 128> opens_other_statement(other_statements);

constexpr size_t longest_column_name = 64;

}  // namespace

Grammar::Grammar(Dialect dialect, std::string_view text, descent::Reading reading, Arena& arena)
    : Clauses(std::make_unique<Lexer>(dialect, text, reading, arena)), dialect_(dialect) {}

// Not N'text'.
bool Grammar::at_plain_string() const {
  return at(Lex::String) && (source(peek().span).starts_with('\'') || source(peek().span).starts_with('"'));
}

bool Grammar::at_other_statement() const {
  return opens_other_statement[peek().key] || (mariadb() && at("delete", "history", "from"));
}

std::string_view Grammar::implied_name(const Expr& value, Span span) const {
  std::string_view name = source(span);
  if (const auto* constant = std::get_if<Literal>(&value.node)) {
    // The servers disagree on most other literals.
    const bool lone_string = constant->kind == LiteralKind::String && name.size() == constant->text.size() + 2;
    if (!lone_string && constant->kind != LiteralKind::Integer) return {};
    name = constant->text;
  }
  const bool printable = std::ranges::all_of(name, [](char c) { return c >= ' ' && c <= '~'; });
  const bool kept = printable && name.size() <= longest_column_name && !name.starts_with(' ') && !name.ends_with(' ');
  return kept && name.find('?') == std::string_view::npos ? name : std::string_view{};
}

std::string_view Grammar::dialect_hint() const {
  const std::string_view before = previous().key;
  if (at("full") || (before == "full" && at_any("outer", "join"))) {
    return "there is no FULL JOIN here: take the UNION of a LEFT JOIN and a RIGHT JOIN";
  }
  if (at("returning") || before == "returning") {
    return mariadb() ? "MariaDB has RETURNING only on INSERT, REPLACE and a DELETE from one table"
                     : "MySQL has no RETURNING; an INSERT's result holds last_insert_id";
  }
  if (at("on", "conflict") || at("conflict")) return "an upsert is written ON DUPLICATE KEY UPDATE column = value";
  if (at("nulls")) return "there is no NULLS FIRST or LAST: sort by `column IS NULL` first";
  if (before == "filter") return "there is no FILTER: write sum(CASE WHEN condition THEN value END)";
  if (before == "is" && at("distinct")) return "write NOT (a <=> b)";
  if (at_any("->", "->>") || before == "->" || before == "->>") {
    return "write JSON_EXTRACT(value, path), inside JSON_UNQUOTE() for text";
  }
  if (before == "lateral" && mariadb()) return "MariaDB has no LATERAL";
  if (before == "=" && at("=")) return "equality is a single `=`";
  if (at(Lex::Placeholder) && before == "in") return "a list is bound as JSON text: read it with JSON_TABLE(?, ...)";
  if (at("[") || (at(Lex::String) && source(peek().span).starts_with('"'))) return "quote a name with backticks";
  return {};
}

std::string Grammar::hint() const {
  const std::string_view particular = dialect_hint();
  return particular.empty() ? common_hint('`') : std::string(particular);
}

Parsed parse(Dialect dialect, std::string_view text, Arena& arena) {
  return Grammar(dialect, text, descent::Reading::Statement, arena).only_statement();
}

std::vector<Token> tokenize(Dialect dialect, std::string_view text) {
  Arena arena;
  return Lexer(dialect, text, descent::Reading::Statement, arena).tokens();
}

std::string grammar_version(Dialect dialect) { return dialect == Dialect::Mariadb ? "MariaDB 10.11" : "MySQL 8.4"; }

std::unique_ptr<descent::Parser> open_script(Dialect dialect, std::string_view text, Arena& arena) {
  return std::make_unique<Grammar>(dialect, text, descent::Reading::Script, arena);
}

}  // namespace guard::sql::mysql
