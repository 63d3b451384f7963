#include "grammar/kdl/numbers.h"

#include <array>
#include <charconv>
#include <string>

#include "src/base/scalar_text.h"

namespace guard::kdl {
namespace {

bool take_one_of(std::string_view& text, std::string_view characters) {
  if (text.empty() || characters.find(text.front()) == std::string_view::npos) return false;
  text.remove_prefix(1);
  return true;
}

int take_radix(std::string_view& text) {
  const int radix = text.starts_with("0x") ? 16 : text.starts_with("0o") ? 8 : text.starts_with("0b") ? 2 : 10;
  if (radix != 10) text.remove_prefix(2);
  return radix;
}

bool take_digits(std::string_view& text, int radix) {
  constexpr std::string_view all = "0123456789abcdefABCDEF";
  const std::string_view digits = radix == 16 ? all : all.substr(0, static_cast<size_t>(radix));
  if (!take_one_of(text, digits)) return false;
  while (take_one_of(text, digits) || take_one_of(text, "_")) {
  }
  return true;
}

// As std::from_chars wants it: no plus, radix or underscores.
std::pair<std::string, int> plain_digits(std::string_view text) {
  std::string digits = text.starts_with('-') ? "-" : "";
  take_one_of(text, "+-");
  const int radix = take_radix(text);
  for (const char c : text) {
    if (c != '_') digits += c;
  }
  return {digits, radix};
}

std::string significant_digits(std::string_view decimal) {
  std::string digits;
  for (const char c : decimal.substr(0, decimal.find_first_of("eE"))) {
    if (c <= '9' && c >= (digits.empty() ? '1' : '0')) digits += c;
  }
  return digits.substr(0, digits.find_last_not_of('0') + 1);
}

}  // namespace

Kind number_kind(std::string_view word) {
  take_one_of(word, "+-");
  const int radix = take_radix(word);
  if (!take_digits(word, radix)) return Kind::Missing;
  if (word.empty()) return Kind::Integer;
  if (radix != 10 || (take_one_of(word, ".") && !take_digits(word, 10))) return Kind::Missing;
  if (take_one_of(word, "eE")) {
    take_one_of(word, "+-");
    if (!take_digits(word, 10)) return Kind::Missing;
  }
  return word.empty() ? Kind::Decimal : Kind::Missing;
}

std::optional<int64_t> to_integer(const Value& value) {
  if (value.kind != Kind::Integer) return std::nullopt;
  if (const auto plain = parse_number<int64_t>(value.text)) return plain;
  const auto [digits, radix] = plain_digits(value.text);
  return parse_number<int64_t>(digits, radix);
}

std::optional<double> to_double(const Value& value) {
  if (const auto integer = to_integer(value)) return static_cast<double>(*integer);
  if (value.kind != Kind::Decimal) return std::nullopt;
  return parse_number<double>(plain_digits(value.text).first);
}

bool is_exact_as_double(const Value& decimal) {
  constexpr int most_digits_of_a_double = 767;
  std::array<char, most_digits_of_a_double + 16> exact{};
  const char* end = std::to_chars(exact.data(), exact.data() + exact.size(), to_double(decimal).value_or(0),
                                  std::chars_format::scientific, most_digits_of_a_double)
                        .ptr;
  return significant_digits({exact.data(), end}) == significant_digits(decimal.text);
}

}  // namespace guard::kdl
