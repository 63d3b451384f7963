#include "src/audit/statement_text.h"

#include <algorithm>
#include <charconv>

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
