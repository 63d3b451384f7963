#include "src/runtime/redaction.h"

#include <algorithm>

#include "src/base/scalar_text.h"
#include "src/base/text.h"

namespace guard {
namespace {

// Each matcher gives the length of the match at the start of its text, or 0.

bool is_letter(char c) {
  return (ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z') || static_cast<unsigned char>(c) >= 0x80;
}
bool is_one_of(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }
bool is_domain_part(char c) { return is_letter(c) || is_digit(c) || c == '.' || c == '-'; }
bool is_mailbox_part(char c) { return is_domain_part(c) || is_one_of(c, "_%+'"); }

size_t run_of(std::string_view text, bool (*belongs)(char)) {
  return static_cast<size_t>(std::find_if_not(text.begin(), text.end(), belongs) - text.begin());
}

// The mailbox ends at `at`.
size_t match_email(std::string_view text, size_t at) {
  if (at == 0 || at == text.size() || text[at] != '@') return 0;
  std::string_view domain = text.substr(at + 1);
  domain = domain.substr(0, run_of(domain, is_domain_part));
  domain = domain.substr(0, domain.find_last_not_of(".-") + 1);
  return domain.find('.') == std::string_view::npos ? 0 : at + 1 + domain.size();
}

size_t match_shape(std::string_view text, std::initializer_list<std::string_view> shapes) {
  for (const std::string_view shape : shapes) {
    if (starts_with_shape(text, shape) && !starts_with_shape(text.substr(shape.size()), "9")) return shape.size();
  }
  return 0;
}

// The longest run of digit groups, parted by up to two `separators`, whose digits are `acceptable`.
size_t match_groups(std::string_view text, std::string_view separators, bool (*acceptable)(std::string_view digits)) {
  std::array<char, 19> digits{};
  size_t count = 0;
  size_t matched = 0;
  for (size_t at = 0, gap = 0; at < text.size() && count < digits.size(); ++at) {
    if (!is_digit(text[at])) {
      if (++gap > 2 || !is_one_of(text[at], separators)) break;
      continue;
    }
    gap = 0;
    digits.at(count++) = text[at];
    if (!starts_with_shape(text.substr(at + 1), "9") && acceptable({digits.data(), count})) matched = at + 1;
  }
  return matched;
}

bool is_card_number(std::string_view digits) {
  if (digits.size() < 13 || digits[0] < '2' || digits[0] > '6') return false;
  int luhn_sum = 0;
  for (size_t i = 0; i < digits.size(); ++i) {
    const int weighted = (digits[digits.size() - 1 - i] - '0') * (i % 2 == 0 ? 1 : 2);
    luhn_sum += weighted > 9 ? weighted - 9 : weighted;
  }
  return luhn_sum % 10 == 0;
}

size_t match_phone(std::string_view text) {
  if (starts_with_shape(text, "+9")) {
    return match_groups(text, "+ -.()",
                        [](std::string_view digits) { return digits.size() >= 8 && digits.size() <= 15; });
  }
  if (const size_t size = match_shape(text, {"999-999-9999", "999.999.9999", "999 999 9999", "999 999-9999",
                                             "(999) 999-9999", "(999)999-9999", "(999) 999 9999", "(999)-999-9999"})) {
    return size;
  }
  // National numbers with a trunk prefix, as most countries outside North America write them.
  if (!text.starts_with('0') || text.starts_with("00") || starts_with_shape(text, "99-99-9999") ||
      starts_with_shape(text, "99.99.9999")) {
    return 0;
  }
  return match_groups(text, " -.", [](std::string_view digits) { return digits.size() == 10 || digits.size() == 11; });
}

// A run of mailbox characters is tried once, however many numbers are masked in it. The last ran up to `mailbox_end`.
size_t match_at(std::string_view text, size_t at, bool after_mask, size_t& mailbox_end, manifest::Redaction pattern) {
  const char before = at == 0 || after_mask ? ' ' : text[at - 1];
  const bool starts_number = !is_digit(before) && (is_digit(text[at]) || is_one_of(text[at], "+("));
  text.remove_prefix(at);
  switch (pattern) {
    case manifest::Redaction::Email:
      if (at < mailbox_end) return 0;
      mailbox_end = at + run_of(text, is_mailbox_part);
      return match_email(text, mailbox_end - at);
    case manifest::Redaction::Card:
      return starts_number ? match_groups(text, " -", is_card_number) : 0;
    case manifest::Redaction::Ssn:
      return starts_number ? match_shape(text, {"999-99-9999", "999 99 9999"}) : 0;
    case manifest::Redaction::Phone:
      return starts_number ? match_phone(text) : 0;
  }
  return 0;
}

// Bare digits inside a sentence could be anything, but as a whole value they are how these are often stored.
bool is_bare(std::string_view text, manifest::Redaction pattern) {
  if (run_of(text, is_digit) < text.size()) return false;
  if (pattern == manifest::Redaction::Ssn) return text.size() == 9;
  if (text.size() == 11 && text.starts_with('1')) text.remove_prefix(1);
  // No North American area code starts with 1, as every Unix time of this era does.
  return pattern == manifest::Redaction::Phone && text.size() == 10 && text[0] >= '2';
}

}  // namespace

std::optional<std::string> redact(std::string_view text, std::span<const manifest::Redaction> patterns) {
  if (patterns.empty()) return std::nullopt;
  if (std::ranges::any_of(patterns, [&](auto pattern) { return is_bare(text, pattern); })) {
    return std::string(redaction_mask);
  }
  std::string masked;
  size_t copied = 0;
  size_t mailbox_end = 0;
  for (size_t at = 0; at < text.size();) {
    size_t size = 0;
    for (const auto pattern : patterns) size = std::max(size, match_at(text, at, at == copied, mailbox_end, pattern));
    const bool uuid = starts_with_shape(text.substr(at), uuid_shape) && size < uuid_shape.size();
    if (size == 0 || uuid) {
      at += uuid ? uuid_shape.size() : 1;
      continue;
    }
    masked.append(text.substr(copied, at - copied)).append(redaction_mask);
    copied = at += size;
  }
  if (copied == 0) return std::nullopt;
  return masked.append(text.substr(copied));
}

}  // namespace guard
