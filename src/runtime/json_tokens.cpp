#include "src/runtime/json_tokens.h"

#include <simdjson.h>

#include <algorithm>

#include "src/base/text.h"

namespace guard::json_tokens {
namespace {

bool is_escaped_by_layers(char c) { return c == '"' || c == '\\'; }

bool is_blank(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

bool stands_at(std::string_view text, size_t at, std::string_view choices) {
  return at < text.size() && std::ranges::find(choices, text[at]) != choices.end();
}

size_t skip_while(std::string_view text, size_t at, bool (*belongs)(char)) {
  while (at < text.size() && belongs(text[at])) ++at;
  return at;
}

// Past one character of the JSON itself.
size_t skip_character(std::string_view text, size_t at, std::string_view quote) {
  const size_t past = skip_while(text.substr(0, at + quote.size()), at, is_escaped_by_layers);
  return std::min(std::max(past, at + 1), text.size());
}

}  // namespace

size_t skip_blanks(std::string_view text, size_t at) {
  while (true) {
    at = skip_while(text, at, is_blank);
    const size_t letter = text.find_first_not_of('\\', at);
    if (letter == at || !stands_at(text, letter, "nrt")) return at;
    at = letter + 1;
  }
}

std::string_view quote_at(std::string_view text, size_t at) {
  const std::string_view run = text.substr(at, skip_while(text, at, is_escaped_by_layers) - at);
  return run.substr(0, run.rfind('"') + 1);
}

size_t end_of_string(std::string_view text, size_t at, std::string_view quote) {
  for (at += quote.size(); at < text.size();) {
    if (!is_escaped_by_layers(text[at])) {
      ++at;
    } else if (same_word(text.substr(at, quote.size()), quote)) {
      return at + quote.size();
    } else {
      at = skip_character(text, skip_character(text, at, quote), quote);
    }
  }
  return text.size();
}

size_t end_of_value(std::string_view text, size_t at, std::string_view quote) {
  for (size_t depth = 0; (at = skip_blanks(text, at)) < text.size();) {
    if (is_escaped_by_layers(text[at])) {
      if (!text.substr(at).starts_with(quote)) break;
      at = skip_blanks(text, end_of_string(text, at, quote));
      if (!stands_at(text, at, ",:]}")) break;
      continue;
    }
    const bool closes = stands_at(text, at, "]}");
    if (depth == 0 && (closes || text[at] == ',')) return at;
    if (closes) --depth;
    if (stands_at(text, at++, "[{")) ++depth;
  }
  return text.size();
}

std::string_view unquoted(std::string_view token) {
  return token.substr(1, token.size() - (token.size() > 1 && token.ends_with('"') ? 2 : 1));
}

std::optional<std::string> content_of(std::string_view token) {
  if (token.find('\\') == std::string_view::npos) return std::string(unquoted(token));
  thread_local simdjson::dom::parser parser;
  std::string_view content;
  if (parser.parse(token.data(), token.size()).get(content) != simdjson::SUCCESS) return std::nullopt;
  return std::string(content);
}

}  // namespace guard::json_tokens
