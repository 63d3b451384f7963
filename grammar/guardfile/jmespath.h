#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "src/base/span.h"

namespace guard::guardfile {

struct JmespathReading {
  std::optional<Span> fault;  // the first token that does not fit
  std::vector<Span> unknown_functions;
};

// Checks the syntax of an expression in the community dialect, which adds variables, `let` and arithmetic.
JmespathReading read_jmespath(std::string_view text);

}  // namespace guard::guardfile
