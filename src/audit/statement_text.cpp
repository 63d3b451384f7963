#include "src/audit/statement_text.h"

#include <algorithm>
#include <charconv>
#include <map>

#include "grammar/sql/front_end.h"
#include "src/base/text.h"

namespace guard::audit {
namespace {

using TokenSpan = std::span<const std::string>;

// From the first of `words` that stands outside parentheses.
TokenSpan from_first_of(TokenSpan tokens, std::initializer_list<std::string_view> words) {
  int depth = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i] == "(") ++depth;
    if (tokens[i] == ")") --depth;
    if (depth == 0 && std::ranges::find(words, tokens[i]) != words.end()) return tokens.subspan(i);
  }
  return {};
}

// All of a query that opens with WITH or a parenthesis decides its rows.
TokenSpan deciding_rows(const Tokens& query) {
  const TokenSpan tail = from_first_of(query, {"from"});
  return !tail.empty() && query.front() == "select" ? tail : TokenSpan(query);
}

// A name without its quotes, or nothing for another token.
std::string name_in(std::string_view token) {
  if (token.starts_with('"') || token.starts_with('`') || token.starts_with('[')) {
    return token.size() > 2 ? ascii_lower(token.substr(1, token.size() - 2)) : "";
  }
  const char first = token.front();
  const bool word = (first >= 'a' && first <= 'z') || first == '_' || !is_ascii(token.substr(0, 1));
  return word && token != "null" && token != "case" ? std::string(token) : "";
}

// For each named column of a query's first select list, whether it is a column as it is.
std::map<std::string, bool> plain_columns(const Tokens& query) {
  std::map<std::string, bool> columns;
  TokenSpan rest = from_first_of(query, {"select"});
  rest = rest.first(rest.size() - from_first_of(rest, {"from"}).size());
  while (rest.size() > 1) {
    const TokenSpan next = from_first_of(rest.subspan(1), {","});
    const TokenSpan item = rest.subspan(1, rest.size() - 1 - next.size());
    if (const std::string name = item.empty() ? "" : name_in(item.back()); !name.empty()) {
      columns[name] =
          std::ranges::all_of(item, [](const std::string& token) { return token == "." || !name_in(token).empty(); });
    }
    rest = next;
  }
  return columns;
}

}  // namespace

Tokens canonical_tokens(Dialect dialect, std::string_view sql, std::span<const std::string> param_names) {
  Tokens tokens;
  size_t bare_marks = 0;
  for (const sql::Token& token : sql::tokenize(dialect, sql)) {
    const std::string_view text = sql.substr(token.span.begin, token.span.size());
    if (token.kind == sql::TokenKind::Placeholder) {
      size_t number = 0;
      if (std::from_chars(text.data() + 1, text.data() + text.size(), number).ec != std::errc()) number = ++bare_marks;
      tokens.push_back("$" + (number - 1 < param_names.size() ? param_names[number - 1] : std::to_string(number)));
    } else {
      tokens.push_back(token.kind == sql::TokenKind::Word ? ascii_lower(text) : std::string(text));
    }
  }
  if (!tokens.empty() && tokens.back() == ";") tokens.pop_back();
  return tokens;
}

bool may_show_more_rows(const Tokens& before, const Tokens& after) {
  const TokenSpan old_part = deciding_rows(before);
  const TokenSpan new_part = deciding_rows(after);
  if (new_part.size() < old_part.size() || !std::ranges::equal(old_part, new_part.first(old_part.size()))) return true;
  const TokenSpan added = new_part.subspan(old_part.size());
  if (added.empty()) return false;
  return (added.front() != "where" && added.front() != "and") ||
         !from_first_of(added, {"or", "xor", "||", "union"}).empty() || !from_first_of(new_part, {"except"}).empty();
}

std::vector<std::string> unmasked_columns(const Tokens& before, const Tokens& after) {
  const auto old_columns = plain_columns(before);
  std::vector<std::string> names;
  for (const auto& [name, plain] : plain_columns(after)) {
    const auto old = old_columns.find(name);
    if (plain && old != old_columns.end() && !old->second) names.push_back(name);
  }
  return names;
}

std::vector<std::string> lines_of(std::string_view sql) {
  std::vector<std::string> lines(1);
  for (size_t i = 0; i < sql.size(); ++i) {
    if (sql.substr(i).starts_with("\r\n")) continue;
    if (sql[i] == '\n') {
      lines.emplace_back();
    } else {
      lines.back().append(sql[i] == '\t' ? "    " : sql.substr(i, 1));
    }
  }
  return lines;
}

}  // namespace guard::audit
