#pragma once

#include <unordered_map>
#include <vector>

#include "src/base/source.h"

namespace guard::report {

// From 1. Columns count code points.
struct Position {
  uint32_t line = 1;
  uint32_t column = 1;
};

// The end is exclusive.
struct Range {
  Position start;
  Position end;
};

// Turns offsets into positions, at a cost that does not grow with the length of the line.
class Positions {
 public:
  Position at(const Source& source, uint32_t offset);
  Range of(const Location& location);

 private:
  uint32_t code_points_before(const Source& source, uint32_t offset);

  // For each source with a long line: the code points before each of its blocks.
  std::unordered_map<const Source*, std::vector<uint32_t>> block_counts_;
};

}  // namespace guard::report
