#include "src/base/embedded_text.h"

#include <algorithm>

namespace guard {

Location EmbeddedText::locate(Span span) const {
  if (text.empty()) return location;
  const auto last = static_cast<uint32_t>(text.size() - 1);
  const auto byte_at = [&](uint32_t offset) -> Span {
    Segment segment{.source = location.span};
    const auto after = std::ranges::upper_bound(segments, offset, {}, &Segment::offset);
    if (after != segments.begin()) segment = *(after - 1);
    if (!segment.verbatim) return segment.source;
    const uint32_t begin = segment.source.begin + (offset - segment.offset);
    return {begin, begin + 1};
  };
  // The end goes through the last included byte, so that it takes in no indentation of the next line.
  if (span.begin > last) return {location.source, {byte_at(last).end, byte_at(last).end}};
  const uint32_t begin = byte_at(span.begin).begin;
  return {location.source, {begin, span.empty() ? begin : byte_at(std::min(span.end - 1, last)).end}};
}

}  // namespace guard
