#include "src/base/json_string.h"

#include <fmt/core.h>

#include "src/base/text.h"

namespace guard {
namespace {

// `text` is UTF-8, in which the controls U+0080 to U+009F are C2 80 to C2 9F.
void append_escaped(std::string& out, std::string_view text) {
  size_t copied = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    auto c = static_cast<unsigned char>(text[at]);
    const bool upper_control = c == 0xC2 && static_cast<unsigned char>(text[at + 1]) < 0xA0;
    if (c >= ' ' && c != '"' && c != '\\' && c != 0x7F && !upper_control) continue;
    out.append(text.data() + copied, at - copied);
    out += '\\';
    copied = at;
    if (c == '"' || c == '\\') continue;
    if (upper_control) c = static_cast<unsigned char>(text[++at]);
    out += c == '\n' ? "n" : fmt::format("u{:04x}", static_cast<int>(c));
    copied = at + 1;
  }
  out.append(text.substr(copied));
}

}  // namespace

void append_json_string(std::string& out, std::string_view text) {
  out += '"';
  for (size_t bad = 0; (bad = find_invalid_utf8(text)) != std::string_view::npos; text.remove_prefix(bad + 1)) {
    append_escaped(out, text.substr(0, bad));
    out += "\uFFFD";
  }
  append_escaped(out, text);
  out += '"';
}

std::string json_string(std::string_view text) {
  std::string out;
  append_json_string(out, text);
  return out;
}

}  // namespace guard
