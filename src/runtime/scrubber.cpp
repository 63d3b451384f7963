#include "src/runtime/scrubber.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <unordered_set>

#include "src/base/text.h"
#include "src/drivers/hex.h"
#include "src/runtime/json_text.h"
#include "src/runtime/json_tokens.h"
#include "src/runtime/redaction.h"

namespace guard {
namespace {

using json_tokens::Backslashes;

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
  size_t remove_member(size_t key, size_t colon, std::string_view quote, Backslashes backslashes) {
    revised_.append(text_, copied_, key - copied_);
    copied_ = json_tokens::end_of_value(text_, colon + 1, quote, backslashes);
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

// Doubling breaks any JSON in which it matters.
Backslashes backslashes_of(std::string_view json) {
  const bool single = json.find(R"(\\")") == std::string_view::npos || nlohmann::json::accept(json);
  return single ? Backslashes::Single : Backslashes::MaybeDoubled;
}

std::vector<std::string_view> denied_keys_of(const manifest::Manifest& manifest) {
  std::vector<std::string_view> keys;
  for (const auto* key : *manifest.denied_keys()) keys.push_back(manifest::view(key));
  return keys;
}

}  // namespace

class Scrubber::DeniedKeys {
 public:
  explicit DeniedKeys(const std::vector<std::string_view>& keys) {
    for (const std::string_view key : keys) {
      if (!is_pattern(key)) {
        names_.insert(key);
      } else {
        patterns_.push_back(key);
      }
    }
  }

  bool contain(std::string_view folded) const {
    return names_.contains(folded) ||
           std::ranges::any_of(patterns_, [&](std::string_view pattern) { return matches_wildcard(pattern, folded); });
  }

 private:
  std::unordered_set<std::string_view> names_;
  std::vector<std::string_view> patterns_;
};

Scrubber::Scrubber(const std::vector<std::string_view>& denied_keys, std::vector<manifest::Redaction> redactions)
    : denied_keys_(denied_keys.empty() ? nullptr : std::make_shared<DeniedKeys>(denied_keys)),
      redactions_(std::move(redactions)) {}

Scrubber::Scrubber(const manifest::Manifest& manifest) : Scrubber(denied_keys_of(manifest), {}) {
  for (const auto pattern : *manifest.redactions()) redactions_.push_back(static_cast<manifest::Redaction>(pattern));
}

bool Scrubber::denies(std::string_view key) const { return denied_keys_ && denied_keys_->contain(fold_name(key)); }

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
  if (denied_keys_) {
    adopt(without_embedded_keys(value));
    for (const std::string_view mark : {"\\x", "X'"}) adopt(without_keys_in_hex(value, mark, encodings));
    adopt(without_keys_in_xml(value));
  }
  adopt(redact(value, redactions_));
  return scrubbed;
}

std::optional<std::string> Scrubber::without_embedded_keys(std::string_view value) const {
  const auto lacks = [&](std::string_view quote) { return value.find(quote) == std::string_view::npos; };
  if (lacks(json_tokens::plain_quote) && lacks(json_tokens::coded_quote)) return std::nullopt;
  const size_t first_object = value.find('{');
  Revision revision(value);
  for (size_t at = 0; at < value.size();) {
    if (const char before = value[at++]; before != '{' && before != ',') continue;
    at = json_tokens::skip_blanks(value, at);
    for (std::optional<EmbeddedKey> key; (key = embedded_key_at(value, at)) && denies(key->name);) {
      if (at < first_object && is_prose_at(value, key->colon + 1)) break;
      at = revision.remove_member(at, key->colon, key->quote, Backslashes::MaybeDoubled);
    }
  }
  return revision.finish();
}

std::optional<std::string> Scrubber::without_keys_in_hex(std::string_view value, std::string_view mark,
                                                         int encodings) const {
  Revision revision(value);
  for (size_t at = 0; (at = value.find(mark, at)) != std::string_view::npos;) {
    at += mark.size();
    const std::string_view hex = value.substr(at, value.find_first_not_of("0123456789abcdefABCDEF", at) - at);
    if (const auto scrubbed = bytes(bytes_of_hex(hex), encodings + 1)) {
      revision.replace(at, at + hex.size(), hex_of(*scrubbed));
    }
  }
  return revision.finish();
}

std::optional<std::string> Scrubber::without_keys_in_xml(std::string_view value) const {
  const auto plain = json_tokens::without_xml_references(value);
  if (plain && without_embedded_keys(*plain)) return std::string(redaction_mask);
  return std::nullopt;
}

std::optional<std::string> Scrubber::json(std::string_view value, int encodings) const {
  if (idle()) return std::nullopt;
  std::optional<Backslashes> backslashes;
  Revision revision(value);
  for (size_t at = 0; (at = value.find('"', at)) != std::string_view::npos;) {
    const size_t end = json_tokens::end_of_string(value, at);
    const size_t next = json_tokens::skip_blanks(value, end);
    const std::string_view token = value.substr(at, end - at);
    const std::string_view written = json_tokens::unquoted(token);
    const auto content = json_tokens::content_of(token);
    if (value.substr(next).starts_with(':') && (content ? denies(*content) : denies(json_tokens::key_name(written)))) {
      if (!backslashes) backslashes = backslashes_of(value);
      at = revision.remove_member(at, next, json_tokens::plain_quote, *backslashes);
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
  Scrubber keys_only;
  keys_only.denied_keys_ = denied_keys_;
  return keys_only.text(value, encodings);
}

}  // namespace guard
