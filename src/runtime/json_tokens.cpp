#include "src/runtime/json_tokens.h"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>

#include "src/base/scalar_text.h"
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

bool may_follow_string(std::string_view text, size_t at) { return stands_at(text, skip_blanks(text, at), ",:]}"); }

bool ends_with_coded_backslash(std::string_view text) { return text.ends_with("u005c") || text.ends_with("u005C"); }

// In `"x\\", y"` the second quote ends the string if backslashes are single, and is part of it if they are doubled.
size_t end_of_layered_string(std::string_view text, size_t at, std::string_view quote) {
  const std::string_view mark = mark_of(quote);
  const size_t before_mark = quote.find(mark);
  for (at += quote.size();;) {
    const std::string_view rest = text.substr(at);
    const size_t size = std::min(rest.find(mark), rest.size()) - before_mark;
    if (size > rest.size() || !rest.substr(size).starts_with(quote)) return text.size();
    const std::string_view piece = rest.substr(0, size);
    at += size + quote.size();
    const size_t backslashes = size - (piece.find_last_not_of('\\') + 1);
    const bool coded = mark != plain_quote && ends_with_coded_backslash(piece.substr(0, size - backslashes));
    if (backslashes == 0 && !coded) return at;
    const bool surely_escaped = backslashes % 2 == 1 && !coded;
    if (!surely_escaped && may_follow_string(text, at)) return text.size();
  }
}

// `name` stands between `&` and `;`.
std::optional<uint16_t> referenced_character(std::string_view name) {
  if (name == "quot") return '"';
  if (name.starts_with("#x")) return parse_number<uint16_t>(name.substr(2), 16);
  return name.starts_with('#') ? parse_number<uint16_t>(name.substr(1)) : std::nullopt;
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

size_t end_of_string(std::string_view text, size_t at) {
  for (++at; at < text.size(); at += is_backslash(text[at]) ? 2 : 1) {
    if (text[at] == '"') return at + 1;
  }
  return text.size();
}

size_t end_of_value(std::string_view text, size_t at, std::string_view quote, Backslashes backslashes) {
  for (size_t depth = 0; (at = skip_blanks(text, at)) < text.size();) {
    if (is_escaped_by_layers(text[at])) {
      if (!text.substr(at).starts_with(quote)) break;
      at = backslashes == Backslashes::Single ? end_of_string(text, at) : end_of_layered_string(text, at, quote);
      if (!may_follow_string(text, at)) break;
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

std::optional<std::string> without_xml_references(std::string_view text) {
  constexpr std::string_view escaped_again = "amp;";
  constexpr size_t longest_name = 8;
  std::string plain;
  size_t copied = 0;
  for (size_t at = 0; (at = text.find('&', at)) != std::string_view::npos;) {
    const size_t start = at++;
    while (text.substr(at).starts_with(escaped_again)) at += escaped_again.size();
    const size_t size = text.substr(at, longest_name + 1).find(';');
    const auto code = size == std::string_view::npos ? std::nullopt : referenced_character(text.substr(at, size));
    if (!code) continue;
    plain.append(text, copied, start - copied);
    plain += *code < 0x80 ? std::string(1, static_cast<char>(*code)) : fmt::format("\\u{:04x}", *code);
    copied = at += size + 1;
  }
  if (copied == 0) return std::nullopt;
  return plain.append(text, copied);
}

}  // namespace guard::json_tokens
