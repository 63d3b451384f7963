#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace guard {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

constexpr char ascii_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c; }
std::string ascii_lower(std::string_view text);

constexpr bool equal_ignoring_ascii_case(std::string_view a, std::string_view b) {
  return a.size() == b.size() &&
         std::equal(a.begin(), a.end(), b.begin(), [](char x, char y) { return ascii_lower(x) == ascii_lower(y); });
}

// `a == b` for searches through short words, most of which differ: it spares them the call to memcmp.
[[gnu::always_inline]] constexpr bool same_word(std::string_view a, std::string_view b) {
  return a.size() == b.size() && (a.empty() || (a.back() == b.back() && std::equal(b.begin(), b.end(), a.begin())));
}

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view each) { return same_word(each, word); });
}

// With no early exit, so that the compiler can use vector instructions.
constexpr bool is_ascii(std::string_view text) {
  uint8_t bits = 0;
  for (const char c : text) bits |= static_cast<uint8_t>(c);
  return bits < 0x80;
}

// One spelling for all those that some engine could take for the same name: without case or accents. For denials.
std::string fold_name(std::string_view name);

// `*` matches any run of bytes.
bool matches_wildcard(std::string_view pattern, std::string_view text);
inline bool is_pattern(std::string_view name) { return name.find('*') != std::string_view::npos; }

// The offset of the first byte that is not UTF-8, or npos.
size_t find_invalid_utf8(std::string_view text);

std::string_view trim(std::string_view text);

// Empty parts count, so there is always at least one.
std::vector<std::string_view> split(std::string_view text, char separator);

// A `%` without two hexadecimal digits stands for itself.
std::string percent_decoded(std::string_view text);

// For "did you mean": the candidate a slip of the hand away from `word`, or nothing.
std::string_view closest_word(std::string_view word, std::span<const std::string_view> candidates);

// Lets an unordered map with std::string keys be searched with a string_view.
struct StringHash {
  using is_transparent = void;
  size_t operator()(std::string_view text) const { return std::hash<std::string_view>{}(text); }
};

}  // namespace guard
