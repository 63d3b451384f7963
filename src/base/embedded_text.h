#pragma once

#include <string_view>
#include <vector>

#include "src/base/source.h"

namespace guard {

// Text decoded from a string in a file, with the way back to the bytes that the author typed.
struct EmbeddedText {
  // Covers the decoded bytes from `offset` to the next segment's. A verbatim segment maps byte for byte; any byte of
  // another (an escape) maps to the whole of `source`.
  struct Segment {
    uint32_t offset = 0;
    Span source;
    bool verbatim = true;
  };

  std::string_view text;
  // Where `text` stands. With no segments, it stands there verbatim.
  Location location;
  std::vector<Segment> segments;

  Location locate(Span span) const;
};

}  // namespace guard
