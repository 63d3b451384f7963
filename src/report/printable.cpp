#include "src/report/printable.h"

#include <fmt/core.h>
#include <utf8proc.h>

namespace guard::report {
namespace {

struct Character {
  std::string_view bytes;
  utf8proc_int32_t code_point = -1;  // for a byte that is not UTF-8
};

Character take_character(std::string_view& text) {
  utf8proc_int32_t code_point = -1;
  const utf8proc_ssize_t size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                                 static_cast<utf8proc_ssize_t>(text.size()), &code_point);
  const Character character = size > 0 ? Character{text.substr(0, size), code_point} : Character{text.substr(0, 1)};
  text.remove_prefix(character.bytes.size());
  return character;
}

template <class Predicate>
std::string_view take_while(std::string_view& text, Predicate wanted) {
  size_t size = 0;
  while (size < text.size() && wanted(text[size])) ++size;
  const std::string_view taken = text.substr(0, size);
  text.remove_prefix(size);
  return taken;
}

constexpr auto is_visible_ascii = [](char c) { return c >= ' ' && c <= '~'; };

// Empty for a character that may be shown as it is.
std::string terminal_escape(Character character) {
  if (character.code_point < 0) return fmt::format("\\x{:02x}", static_cast<unsigned char>(character.bytes[0]));
  if (character.code_point == '\n') return "\\n";
  if (character.code_point == '\t') return "\\t";
  const utf8proc_category_t category = utf8proc_category(character.code_point);
  const bool invisible = category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF ||
                         category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP;
  return invisible ? fmt::format("\\u{{{:x}}}", character.code_point) : std::string();
}

}  // namespace

void append_printable(std::string& out, std::string_view text) {
  while (out += take_while(text, is_visible_ascii), !text.empty()) {
    const Character character = take_character(text);
    const std::string escape = terminal_escape(character);
    out += escape.empty() ? character.bytes : escape;
  }
}

std::string printable(std::string_view text) {
  std::string out;
  append_printable(out, text);
  return out;
}

size_t cell_width(std::string_view text) {
  size_t width = 0;
  while (width += take_while(text, is_visible_ascii).size(), !text.empty()) {
    const Character character = take_character(text);
    const std::string escape = terminal_escape(character);
    width += escape.empty() ? utf8proc_charwidth(character.code_point) : escape.size();
  }
  return width;
}

}  // namespace guard::report
