#include "src/runtime/scrubber.h"

#include <algorithm>

#include "src/base/text.h"
#include "src/drivers/hex.h"
#include "src/runtime/json_text.h"
#include "src/runtime/json_tokens.h"
#include "src/runtime/redaction.h"

namespace guard {
namespace {

// JSON inside a JSON string inside a JSON string... Deeper strings are masked whole.
constexpr int max_encodings = 8;

bool looks_like_json(std::string_view text) {
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  text.remove_prefix(json_tokens::skip_blanks(text, 0));
  return text.starts_with('{') || text.starts_with('[') || text.starts_with('"');
}

// A text with changes made from left to right. It is copied only if there are any.
class Revision {
 public:
  explicit Revision(std::string_view text) : text_(text) {}

  void replace(size_t start, size_t end, std::string_view replacement) {
    revised_.append(text_, copied_, start - copied_).append(replacement);
    copied_ = end;
  }

  // Gives the place where the text goes on.
  size_t remove_member(size_t key, size_t colon, std::string_view quote) {
    revised_.append(text_, copied_, key - copied_);
    copied_ = json_tokens::end_of_value(text_, colon + 1, quote);
    // One comma goes with the member: the one after it, or else the one before it.
    if (text_.substr(copied_).starts_with(',')) return copied_ = json_tokens::skip_blanks(text_, copied_ + 1);
    const size_t last = revised_.find_last_not_of(json_tokens::parts_of_blanks);
    if (last != std::string::npos && revised_[last] == ',') revised_.resize(last);
    return copied_;
  }

  std::optional<std::string> finish() {
    if (copied_ == 0) return std::nullopt;
    return std::move(revised_.append(text_, copied_));
  }

 private:
  std::string_view text_;
  std::string revised_;
  size_t copied_ = 0;
};

struct EmbeddedKey {
  std::string name;
  std::string_view quote;
  size_t colon;
};

std::optional<EmbeddedKey> embedded_key_at(std::string_view text, size_t at) {
  const std::string_view quote = json_tokens::quote_at(text, at);
  if (quote.empty()) return std::nullopt;
  const std::string_view rest = text.substr(at + quote.size());
  const std::string_view mark = json_tokens::mark_of(quote);
  const size_t size = std::min(rest.find(mark), rest.size()) - quote.find(mark);
  if (size > rest.size() || !rest.substr(size).starts_with(quote)) return std::nullopt;
  const size_t colon = json_tokens::skip_blanks(text, at + size + 2 * quote.size());
  if (!text.substr(colon).starts_with(':')) return std::nullopt;
  return EmbeddedKey{json_tokens::key_name(rest.substr(0, size)), quote, colon};
}

// As in `"name": in full, "ssn": nine digits`. No JSON value begins so.
bool is_prose_at(std::string_view text, size_t at) {
  text.remove_prefix(json_tokens::skip_blanks(text, at));
  const std::string_view word = text.substr(0, text.find_first_of(" \t\r\n\\,]}"));
  return !word.empty() && !is_digit(word[0]) && word.find_first_of("\"[{-") != 0 && word != "true" && word != "false" &&
         word != "null";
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

std::optional<std::string> Scrubber::text(std::string_view value, int encodings) const {
  if (idle()) return std::nullopt;
  if (!looks_like_json(value)) return other_text(value, encodings);
  if (encodings >= max_encodings) return std::string(redaction_mask);
  auto pruned = json(value, encodings);
  auto scrubbed = other_text(pruned ? *pruned : value, encodings);
  return std::move(scrubbed ? scrubbed : pruned);
}

std::optional<std::string> Scrubber::other_text(std::string_view value, int encodings) const {
  std::optional<std::string> scrubbed;
  const auto adopt = [&](std::optional<std::string> changed) {
    if (changed) value = *(scrubbed = std::move(changed));
  };
  adopt(without_embedded_keys(value));
  adopt(without_keys_in_hex(value, encodings));
  adopt(redact(value, redactions_));
  return scrubbed;
}

std::optional<std::string> Scrubber::without_embedded_keys(std::string_view value) const {
  const auto lacks = [&](std::string_view quote) { return value.find(quote) == std::string_view::npos; };
  if (denied_keys_.empty() || (lacks(json_tokens::plain_quote) && lacks(json_tokens::coded_quote))) return std::nullopt;
  const size_t first_object = value.find('{');
  Revision revision(value);
  for (size_t at = 0; at < value.size();) {
    if (const char before = value[at++]; before != '{' && before != ',') continue;
    at = json_tokens::skip_blanks(value, at);
    for (std::optional<EmbeddedKey> key; (key = embedded_key_at(value, at)) && denies(key->name);) {
      if (at < first_object && is_prose_at(value, key->colon + 1)) break;
      at = revision.remove_member(at, key->colon, key->quote);
    }
  }
  return revision.finish();
}

std::optional<std::string> Scrubber::without_keys_in_hex(std::string_view value, int encodings) const {
  constexpr std::string_view mark = "\\x";
  if (denied_keys_.empty()) return std::nullopt;
  Revision revision(value);
  for (size_t at = 0; (at = value.find(mark, at)) != std::string_view::npos;) {
    at += mark.size();
    const std::string_view hex = value.substr(at, value.find_first_not_of("0123456789abcdef", at) - at);
    if (const auto scrubbed = bytes(bytes_of_hex(hex), encodings + 1)) {
      revision.replace(at, at + hex.size(), hex_of(*scrubbed));
    }
  }
  return revision.finish();
}

std::optional<std::string> Scrubber::json(std::string_view value, int encodings) const {
  if (idle()) return std::nullopt;
  Revision revision(value);
  for (size_t at = 0; (at = value.find('"', at)) != std::string_view::npos;) {
    const size_t end = json_tokens::end_of_string(value, at);
    const size_t next = json_tokens::skip_blanks(value, end);
    const std::string_view token = value.substr(at, end - at);
    const std::string_view written = json_tokens::unquoted(token);
    const auto content = json_tokens::content_of(token);
    if (value.substr(next).starts_with(':') && (content ? denies(*content) : denies(json_tokens::key_name(written)))) {
      at = revision.remove_member(at, next, json_tokens::plain_quote);
      continue;
    }
    if (content) {
      if (const auto scrubbed = text(*content, encodings + 1)) revision.replace(at, end, json_string(*scrubbed));
    } else if (const auto scrubbed = other_text(written, encodings + 1)) {
      // With a broken escape, as in "C:\dir", it is searched and changed as it is written.
      revision.replace(at + 1, at + 1 + written.size(), *scrubbed);
    }
    at = end;
  }
  return revision.finish();
}

std::optional<std::string> Scrubber::bytes(std::string_view value, int encodings) const {
  if (denied_keys_.empty() || find_invalid_utf8(value) != std::string_view::npos) return std::nullopt;
  return Scrubber(denied_keys_, {}).text(value, encodings);
}

}  // namespace guard
