#pragma once

// Numbers, dates and UUIDs as text.

#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>

namespace guard {

// The whole of `text`, or nothing.
template <class Number>
std::optional<Number> parse_number(std::string_view text, auto... base) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

// The fewest digits that read back as `value`, with an exponent only where it is very large or small.
template <class Number>
void append_number(std::string& out, Number value) {
  std::array<char, 32> digits;
  if constexpr (std::is_same_v<Number, double>) {
    if (std::abs(value) >= 1e-6 && std::abs(value) < 1e16) {
      out.append(digits.data(),
                 std::to_chars(digits.data(), digits.data() + digits.size(), value, std::chars_format::fixed).ptr);
      return;
    }
  }
  out.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
}

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

constexpr bool starts_code_point(char c) { return (static_cast<unsigned char>(c) & 0xC0) != 0x80; }

// In `shape`, 9 is a digit, x is a hexadecimal digit, and anything else is itself.
bool starts_with_shape(std::string_view text, std::string_view shape);

inline constexpr std::string_view uuid_shape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";

bool is_date(std::string_view text);

// An RFC 3339 date-time as "YYYY-MM-DD hh:mm:ss[.fraction]" in UTC, or nothing if `text` is not one.
std::optional<std::string> utc_timestamp(std::string_view text);

}  // namespace guard
