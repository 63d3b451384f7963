#pragma once

// Quoted, raw and multi-line strings: where they end, and what they mean.

#include <string>
#include <string_view>
#include <vector>

#include "grammar/kdl/characters.h"
#include "src/base/embedded_text.h"

namespace guard::kdl {

enum class Ending : uint8_t {
  Closed,
  Open,          // it is cut at the end of its line, or if it may span lines, of the file
  ClosedTooLate  // a one-line string that seems meant to span lines
};

struct Quoting {
  Version version = Version::Two;
  Span whole;
  Span body;  // between the quotes
  bool raw = false;
  bool multi_line = false;  // in triple quotes
  Ending ending = Ending::Closed;
};

// `begin` is at the string's first `"`, `#` or `r`, and a quote follows those.
Quoting read_quoting(std::string_view text, uint32_t begin, Version version);

struct StringFault {
  Span span;
  std::string_view message;
  std::string_view help;
};

// Appends the content to `out`, and to `segments` if given the way back to `text`. Returns the first few faults.
std::vector<StringFault> decode(std::string_view text, const Quoting& quoting, std::string& out,
                                std::vector<EmbeddedText::Segment>* segments);

// The one-line KDL 2 string that means `content`.
std::string quote(std::string_view content);

}  // namespace guard::kdl
