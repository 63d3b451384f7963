#include "grammar/sql/front_end.h"

#include <fmt/core.h>

#include <algorithm>

#include "grammar/sql/mysql/mysql.h"
#include "grammar/sql/postgres/postgres.h"
#include "grammar/sql/sqlite/sqlite.h"
#include "src/base/input_limits.h"
#include "src/base/text.h"

namespace guard::sql {
namespace {

Span byte_at(size_t offset) { return {static_cast<uint32_t>(offset), static_cast<uint32_t>(offset + 1)}; }

std::optional<Fault> unfit_for_parsing(std::string_view text) {
  if (text.size() > limits::statement_bytes) {
    return Fault{FaultKind::Unsupported, byte_at(0),
                 fmt::format("the statement is larger than the limit of {} KiB", limits::statement_bytes >> 10)};
  }
  if (const size_t nul = text.find('\0'); nul != std::string_view::npos) {
    return Fault{FaultKind::Syntax, byte_at(nul), "the statement holds a NUL character",
                 "remove it: the database may stop reading there"};
  }
  if (const size_t invalid = find_invalid_utf8(text); invalid != std::string_view::npos) {
    return Fault{FaultKind::Syntax, byte_at(invalid), "the statement is not UTF-8"};
  }
  return std::nullopt;
}

}  // namespace

Parsed parse(Dialect dialect, std::string_view text, Arena& arena) {
  if (auto fault = unfit_for_parsing(text)) return {.faults = {std::move(*fault)}};
  if (dialect == Dialect::Postgres) return postgres::parse(text, arena);
  return dialect == Dialect::Sqlite ? sqlite::parse(text, arena) : mysql::parse(dialect, text, arena);
}

std::vector<Token> tokenize(Dialect dialect, std::string_view text) {
  if (unfit_for_parsing(text)) return {};
  if (dialect == Dialect::Postgres) return postgres::tokenize(text);
  return dialect == Dialect::Sqlite ? sqlite::tokenize(text) : mysql::tokenize(dialect, text);
}

Span exact_span(std::string_view text, std::span<const Token> tokens, Span span) {
  if (!span.empty()) return span;
  auto token = std::ranges::upper_bound(tokens, span.begin, {}, [](const Token& each) { return each.span.end; });
  if (token == tokens.end()) return span;
  const uint32_t begin = token->span.begin;
  const auto is_dot = [&](const Token& each) { return text.substr(each.span.begin, each.span.size()) == "."; };
  while (tokens.end() - token > 2 && is_dot(token[1])) token += 2;
  return {begin, token->span.end};
}

Span exact_span(Dialect dialect, std::string_view text, Span span) {
  return span.empty() ? exact_span(text, tokenize(dialect, text), span) : span;
}

std::string grammar_version(Dialect dialect) {
  if (dialect == Dialect::Postgres) return postgres::grammar_version();
  return dialect == Dialect::Sqlite ? sqlite::grammar_version() : mysql::grammar_version(dialect);
}

}  // namespace guard::sql
