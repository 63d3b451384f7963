#pragma once

#include <optional>
#include <string>

#include "src/drivers/failure.h"

namespace guard {

// A successful call's result, with the figures that the audit log keeps.
struct Answer {
  std::string json;
  uint64_t rows = 0;
  std::optional<uint64_t> rows_affected;
  bool truncated = false;
  bool replayed = false;
};

using Outcome = Fallible<Answer>;

}  // namespace guard
