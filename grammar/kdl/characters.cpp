#include "grammar/kdl/characters.h"

#include <utf8proc.h>

namespace guard::kdl {
namespace {

// These give 0 or 1 and never branch, so that the compiler can use vector instructions.
uint8_t within(char c, char least, char most) { return static_cast<uint8_t>(c - least) <= most - least ? 1 : 0; }
uint8_t outside(char c, char least, char most) { return within(c, least, most) ^ 1; }

// Likewise, it tests whole blocks with no early exit. Gives the size if no byte is wanted.
template <size_t block, class Wanted>
size_t find_in_blocks(std::string_view text, size_t from, Wanted wanted) {
  for (; from + block <= text.size(); from += block) {
    uint8_t found = 0;
    for (size_t i = 0; i < block; ++i) found |= wanted(text[from + i]);
    if (found != 0) break;
  }
  while (from < text.size() && wanted(text[from]) == 0) ++from;
  return from;
}

}  // namespace

Character character_at(const char* at) {
  utf8proc_int32_t code_point = 0;
  const utf8proc_ssize_t size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(at), -1, &code_point);
  if (size <= 0) return {};
  return {static_cast<char32_t>(code_point), static_cast<uint32_t>(size)};
}

bool is_wide_space(char32_t c) {
  return c == 0xA0 || c == 0x1680 || (c >= 0x2000 && c <= 0x200A) || c == 0x202F || c == 0x205F || c == 0x3000;
}

bool is_wide_newline(char32_t c) { return c == 0x85 || c == 0x2028 || c == 0x2029; }

bool is_forbidden(char32_t c) {
  const bool control = c <= 0x08 || (c >= 0x0E && c <= 0x1F) || c == 0x7F;
  const bool direction = c == 0x200E || c == 0x200F || (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
  return control || direction || c == 0xFEFF;
}

size_t skip_plain_ascii(std::string_view text, size_t from) {
  return find_in_blocks<64>(text, from, [](char c) { return outside(c, ' ', '~') & outside(c, '\t', '\r'); });
}

size_t skip_plain_in_string(std::string_view text, size_t from) {
  return find_in_blocks<32>(text, from,
                            [](char c) { return outside(c, ' ', '~') | within(c, '"', '"') | within(c, '\\', '\\'); });
}

}  // namespace guard::kdl
