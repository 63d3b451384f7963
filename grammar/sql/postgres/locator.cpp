#include "grammar/sql/postgres/locator.h"

#include "grammar/sql/postgres/lexer.h"
#include "src/base/text.h"

namespace guard::sql::postgres {
namespace {

// Keeps a miss from costing the rest of the text.
constexpr int most_tokens_searched = 64;
constexpr size_t most_bytes_searched = 2048;

}  // namespace

Span Locator::keyword_before(std::string_view keyword, uint32_t offset) const {
  for (size_t end = offset; end >= keyword.size() && offset - end < most_bytes_searched; --end) {
    const size_t begin = end - keyword.size();
    if (equal_ignoring_ascii_case(text_.substr(begin, keyword.size()), keyword) &&
        (begin == 0 || !continues_word(text_[begin - 1])) && (end == text_.size() || !continues_word(text_[end]))) {
      return {static_cast<uint32_t>(begin), static_cast<uint32_t>(end)};
    }
  }
  return {offset, offset};
}

template <class Matches>
Span Locator::find(uint32_t offset, Matches matches) {
  // What was last found belongs to an inner clause, so an outer one of the same spelling lies beyond it.
  Lexer lexer(text_, std::max(offset, last_found_.end));
  for (int i = 0; i < most_tokens_searched; ++i) {
    const Lexeme token = lexer.next();
    if (matches(token, lexer)) return last_found_ = {token.span.begin, static_cast<uint32_t>(lexer.offset())};
  }
  return {offset, offset};
}

Span Locator::keyword_from(std::string_view keyword, uint32_t offset) {
  return find(offset, [&](const Lexeme& token, const Lexer&) { return token.is(keyword); });
}

Span Locator::field_from(std::string_view name, uint32_t offset) {
  const auto before_field = [&](const Lexeme& token, const Lexer& rest) {
    return token.is(".") && rest.peek().name() == name;
  };
  return name_from(name, find(offset, before_field).end);
}

Span Locator::name_from(std::string_view name, uint32_t offset) {
  return find(offset, [&](const Lexeme& token, const Lexer&) { return token.is_name() && token.name() == name; });
}

Span Locator::lock_from(uint32_t offset) {
  return find(offset, [](const Lexeme& token, Lexer& rest) {
    if (!token.is("for")) return false;
    rest.accept("no");
    rest.accept("key");
    return rest.accept("update") || rest.accept("share");
  });
}

}  // namespace guard::sql::postgres
