#include "src/runtime/scrubber.h"

#include <simdjson.h>

#include <algorithm>

#include "src/base/text.h"
#include "src/runtime/json_text.h"
#include "src/runtime/redaction.h"

namespace guard {
namespace {

constexpr std::string_view blanks = " \t\r\n";
// JSON inside a JSON string inside a JSON string... Deeper strings are masked whole.
constexpr int max_encodings = 8;

size_t skip_blanks(std::string_view text, size_t at) {
  return std::min(text.find_first_not_of(blanks, at), text.size());
}

bool looks_like_json(std::string_view text) {
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  return text.substr(skip_blanks(text, 0), 1).find_first_of("{[\"") == 0;
}

size_t end_of_string(std::string_view text, size_t quote) {
  for (size_t at = quote + 1; at < text.size(); at += text[at] == '\\' ? 2 : 1) {
    if (text[at] == '"') return at + 1;
  }
  return text.size();
}

// Where the comma or bracket after a value stands.
size_t end_of_value(std::string_view text, size_t at) {
  for (size_t depth = 0; at < text.size(); at = text[at] == '"' ? end_of_string(text, at) : at + 1) {
    const bool closes = text[at] == '}' || text[at] == ']';
    if (depth == 0 && (closes || text[at] == ',')) break;
    if (closes) --depth;
    if (text[at] == '{' || text[at] == '[') ++depth;
  }
  return at;
}

std::string_view unquoted(std::string_view token) {
  return token.substr(1, token.size() - (token.size() > 1 && token.ends_with('"') ? 2 : 1));
}

// Nothing where an escape is broken, so that there is no telling what a reader would make of it.
std::optional<std::string> content_of(std::string_view token) {
  if (token.find('\\') == std::string_view::npos) return std::string(unquoted(token));
  thread_local simdjson::dom::parser parser;
  std::string_view content;
  if (parser.parse(token.data(), token.size()).get(content) != simdjson::SUCCESS) return std::nullopt;
  return std::string(content);
}

}  // namespace

Scrubber::Scrubber(const manifest::Manifest& manifest) {
  for (const auto* key : *manifest.denied_keys()) denied_keys_.push_back(manifest::view(key));
  for (const auto pattern : *manifest.redactions()) redactions_.push_back(static_cast<manifest::Redaction>(pattern));
}

bool Scrubber::denies(std::string_view key) const {
  const std::string folded = fold_name(key);
  return std::any_of(denied_keys_.begin(), denied_keys_.end(),
                     [&](std::string_view denied) { return matches_wildcard(denied, folded); });
}

std::optional<std::string> Scrubber::undecodable(std::string_view written) const {
  if (written.find("\\\"") != std::string_view::npos) return std::string(redaction_mask);
  return redact(written, redactions_);
}

std::optional<std::string> Scrubber::text(std::string_view value, int encodings) const {
  if (idle()) return std::nullopt;
  std::optional<std::string> pruned;
  if (looks_like_json(value)) {
    if (encodings >= max_encodings) return std::string(redaction_mask);
    pruned = json(value, encodings);
  }
  auto masked = redact(pruned ? *pruned : value, redactions_);
  return masked ? masked : pruned;
}

std::optional<std::string> Scrubber::json(std::string_view value, int encodings) const {
  if (idle()) return std::nullopt;
  std::string out;
  size_t copied = 0;
  for (size_t at = 0; (at = value.find('"', at)) != std::string_view::npos;) {
    const size_t end = end_of_string(value, at);
    const size_t next = skip_blanks(value, end);
    const std::string_view token = value.substr(at, end - at);
    const auto content = content_of(token);
    if (value.substr(next).starts_with(':') && (!content || denies(*content))) {
      out.append(value.substr(copied, at - copied));
      copied = end_of_value(value, next + 1);
      // One comma goes with the member: the one after it, or else the one before it.
      if (value.substr(copied).starts_with(',')) {
        copied = skip_blanks(value, copied + 1);
      } else if (const size_t last = out.find_last_not_of(blanks); last != std::string::npos && out[last] == ',') {
        out.resize(last);
      }
      at = copied;
      continue;
    }
    if (const auto scrubbed = content ? text(*content, encodings + 1) : undecodable(unquoted(token))) {
      out.append(value.substr(copied, at - copied));
      append_json_string(out, *scrubbed);
      copied = end;
    }
    at = end;
  }
  if (copied == 0) return std::nullopt;
  return out.append(value.substr(copied));
}

std::optional<std::string> Scrubber::bytes(std::string_view value) const {
  if (denied_keys_.empty() || !looks_like_json(value) || find_invalid_utf8(value) != std::string_view::npos) {
    return std::nullopt;
  }
  return Scrubber(denied_keys_, {}).json(value);
}

}  // namespace guard
