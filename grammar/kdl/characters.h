#pragma once

// KDL's character classes, over valid UTF-8 that a NUL follows.

#include <array>
#include <cstdint>
#include <string_view>

namespace guard::kdl {

enum class Version : uint8_t { One, Two };

enum ByteClass : uint8_t {
  BareInOne = 1,  // ASCII that may stand in a bare word
  BareInTwo = 2,
  PlainInString = 4,  // ASCII that stands for itself between quotes
  // ASCII that, where a token may start, is sure to start one: no white space, comment, brace or `;`
  StartsToken = 8,
};

inline constexpr std::array<uint8_t, 256> byte_classes = [] {
  std::array<uint8_t, 256> classes{};
  const auto mark = [&](ByteClass bit, std::string_view but) {
    for (char c = ' '; c < '\x7F'; ++c) {
      if (but.find(c) == std::string_view::npos) classes.at(static_cast<size_t>(c)) |= bit;
    }
  };
  mark(BareInOne, " \\/(){};[]\"=<>,");
  mark(BareInTwo, " \\/(){};[]\"=#");
  mark(PlainInString, "\\\"");
  mark(StartsToken, " \\/{};");
  return classes;
}();

inline bool is_in(char c, ByteClass bit) { return (byte_classes[static_cast<unsigned char>(c)] & bit) != 0; }
inline bool is_wide(char c) { return static_cast<unsigned char>(c) >= 0x80; }

struct Character {
  char32_t code_point = 0;
  uint32_t size = 1;
};

Character character_at(const char* at);
bool is_wide_space(char32_t code_point);
bool is_wide_newline(char32_t code_point);
// KDL 2 lets these appear only as escapes.
bool is_forbidden(char32_t code_point);

// Each gives the size in bytes of what starts here, or 0.
inline uint32_t space_at(const char* at) {
  if (!is_wide(*at)) return *at == ' ' || *at == '\t' ? 1 : 0;
  const Character wide = character_at(at);
  return is_wide_space(wide.code_point) ? wide.size : 0;
}

inline uint32_t newline_at(const char* at) {
  if (*at == '\r') return at[1] == '\n' ? 2 : 1;
  if (!is_wide(*at)) return *at >= '\n' && *at <= '\f' ? 1 : 0;
  const Character wide = character_at(at);
  return is_wide_newline(wide.code_point) ? wide.size : 0;
}

// The offset of the first byte from `from` on that is not printable ASCII, a tab or a line break; else the size.
size_t skip_plain_ascii(std::string_view text, size_t from);
// Likewise for the first that is not PlainInString. It is quicker than a loop only on a long string.
size_t skip_plain_in_string(std::string_view text, size_t from);

}  // namespace guard::kdl
