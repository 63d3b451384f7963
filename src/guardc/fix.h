#pragma once

#include <string>
#include <tl/expected.hpp>

#include "src/compile/analyze.h"
#include "src/guardc/walk.h"

namespace guard::cli {

// Applies the safe fixes of one file until none is left, then replaces the file in one step. Gives their number.
// After an error, the file is as it was. A file that cannot be read is left for the check to report.
tl::expected<size_t, std::string> fix_file(const Input& input, compile::Analyzer& analyzer);

}  // namespace guard::cli
