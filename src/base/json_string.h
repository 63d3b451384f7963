#pragma once

#include <string>
#include <string_view>

namespace guard {

// `text` as a JSON string, with its quotes. Every control character is escaped, so that it is safe on a terminal too.
// A byte that is not UTF-8 becomes U+FFFD.
void append_json_string(std::string& out, std::string_view text);
std::string json_string(std::string_view text);

}  // namespace guard
