#include "src/runtime/json_text.h"

#include <fmt/core.h>
#include <sodium.h>

#include "src/base/text.h"

namespace guard {
namespace {

void append_escaped(std::string& out, std::string_view text) {
  size_t copied = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (static_cast<unsigned char>(c) >= ' ' && c != '"' && c != '\\') continue;
    out.append(text.data() + copied, at - copied);
    out += '\\';
    copied = at;
    if (c == '"' || c == '\\') continue;
    out += c == '\n' ? "n" : c == '\t' ? "t" : c == '\r' ? "r" : fmt::format("u{:04x}", static_cast<int>(c));
    ++copied;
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

std::string unknown_name(std::string_view kind, std::string_view name, std::span<const std::string_view> known) {
  constexpr size_t longest = 128;
  const std::string_view meant = closest_word(name, known);
  return fmt::format("unknown {} `{}{}`{}", kind, name.substr(0, longest), name.size() > longest ? "..." : "",
                     meant.empty() ? "" : fmt::format("; did you mean `{}`?", meant));
}

std::string base64(std::string_view bytes) {
  constexpr int variant = sodium_base64_VARIANT_ORIGINAL;
  std::string text(sodium_base64_encoded_len(bytes.size(), variant) - 1, '\0');
  sodium_bin2base64(text.data(), text.size() + 1, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
                    variant);
  return text;
}

std::string failure_json(const Failure& failure) {
  return fmt::format(R"({{"error":{{"code":"{}","message":{}}}}})", name_of(failure.code),
                     json_string(failure.message));
}

}  // namespace guard
