#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "src/base/source.h"

namespace guard::report {

// One line of a file, fit for a terminal: cropped around its mark, with tabs expanded and secrets masked.
struct ExcerptLine {
  uint32_t number = 0;  // from 1
  std::string before;
  std::string marked;
  std::string after;
};

class Excerpts {
 public:
  // The lines that `location` touches. Of many, only the first and the last few.
  std::vector<ExcerptLine> of(const Location& location);

 private:
  std::unordered_map<const Source*, std::vector<Span>> secrets_;
};

}  // namespace guard::report
