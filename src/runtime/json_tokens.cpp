#include "src/runtime/json_tokens.h"

#include <simdjson.h>

#include <algorithm>
#include <bit>

#include "src/base/text.h"

namespace guard::json_tokens {
namespace {

bool is_escaped_by_layers(char c) { return c == '"' || c == '\\'; }

bool is_backslash(char c) { return c == '\\'; }

bool is_blank(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

bool stands_at(std::string_view text, size_t at, std::string_view choices) {
  return at < text.size() && std::ranges::find(choices, text[at]) != choices.end();
}

size_t skip_while(std::string_view text, size_t at, bool (*belongs)(char)) {
  while (at < text.size() && belongs(text[at])) ++at;
  return at;
}

// A power of two. A quote that is spelt with codes has at least half as many backslashes.
size_t backslash_width(std::string_view quote) {
  return quote.ends_with('"') ? quote.size() : std::bit_ceil(static_cast<size_t>(std::ranges::count(quote, '\\')) + 1);
}

bool is_coded_backslash_at(std::string_view text, size_t at, size_t width) {
  constexpr std::string_view code = "u005c";
  const size_t past = skip_while(text.substr(0, at + width), at, is_backslash);
  return equal_ignoring_ascii_case(text.substr(past, code.size()), code);
}

bool is_quote_at(std::string_view text, size_t at, std::string_view quote) {
  return same_word(text.substr(at, quote.size()), quote);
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
  if (const size_t last = run.rfind('"'); last != std::string_view::npos) return run.substr(0, last + 1);
  size_t end = at;
  while (true) {
    const size_t code = skip_while(text, end, is_backslash);
    if (code == end || !text.substr(code - 1).starts_with(coded_quote)) return text.substr(at, end - at);
    end = code - 1 + coded_quote.size();
  }
}

size_t end_of_string(std::string_view text, size_t at, std::string_view quote) {
  const size_t width = backslash_width(quote);
  // Past one character of the JSON itself.
  const auto skip_character = [&](size_t from) {
    if (is_quote_at(text, from, quote)) return from + quote.size();
    const size_t past = skip_while(text.substr(0, from + width), from, is_escaped_by_layers);
    return std::min(std::max(past, from + 1), text.size());
  };
  for (at += quote.size(); at < text.size();) {
    if (!is_escaped_by_layers(text[at])) {
      ++at;
    } else if (is_quote_at(text, at, quote)) {
      return at + quote.size();
    } else if (!quote.ends_with('"') && is_coded_backslash_at(text, at, width)) {
      break;  // with backslashes as codes too, there is no telling which quote ends it
    } else {
      at = skip_character(skip_character(at));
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

std::string key_name(std::string_view written) {
  std::string name(written);
  if (name.find('\\') == std::string::npos) return name;
  name.erase(std::unique(name.begin(), name.end(), [](char a, char b) { return a == '\\' && b == '\\'; }), name.end());
  if (auto decoded = content_of('"' + name + '"')) return std::move(*decoded);
  std::erase(name, '\\');
  return name;
}

}  // namespace guard::json_tokens
