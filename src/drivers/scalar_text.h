#pragma once

// Numbers, dates and UUIDs as text.

#include <array>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>

namespace guard {

// The whole of `text`, or nothing.
template <class Number>
std::optional<Number> parse_number(std::string_view text, auto... base) {
  Number value{};
  const char* const last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, value, base...);
  return error == std::errc() && end == last ? std::optional(value) : std::nullopt;
}

// The shortest text that reads back as `value`.
template <class Number>
void append_number(std::string& out, Number value) {
  std::array<char, 32> digits;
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
