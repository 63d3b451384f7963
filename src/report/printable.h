#pragma once

#include <string>
#include <string_view>

namespace guard::report {

// `text` made safe for one line of a terminal: control characters, bidirectional and other invisible marks, and bytes
// that are not UTF-8 become escapes such as \u{202e}.
std::string printable(std::string_view text);
void append_printable(std::string& out, std::string_view text);

// The terminal cells that printable(text) takes.
size_t cell_width(std::string_view text);

}  // namespace guard::report
