#include "src/compile/json_writer.h"

#include <nlohmann/json.hpp>

namespace guard::compile {
namespace {

// With no early exit, so that the compiler can use vector instructions.
bool stands_for_itself(std::string_view text) {
  uint8_t escaped = 0;
  for (const char c : text) escaped |= static_cast<uint8_t>(c < ' ' || c > '~' || c == '"' || c == '\\');
  return escaped == 0;
}

}  // namespace

void JsonWriter::value(std::string_view text) {
  if (!stands_for_itself(text)) {
    return token(
        nlohmann::json(text).dump(-1, ' ', charset_ == Charset::Ascii, nlohmann::json::error_handler_t::replace));
  }
  open('"');
  raw(text);
  out_.push_back('"');
}

void JsonWriter::value(double number) { token(nlohmann::json(number).dump()); }

}  // namespace guard::compile
