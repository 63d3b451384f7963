#pragma once

#include <cstdint>

namespace guard {

// Byte offsets into one text. The end is exclusive.
struct Span {
  uint32_t begin = 0;
  uint32_t end = 0;

  bool empty() const { return begin == end; }
  uint32_t size() const { return end - begin; }
  friend bool operator==(Span, Span) = default;
};

}  // namespace guard
