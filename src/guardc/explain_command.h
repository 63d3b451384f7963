#pragma once

#include <string>

#include "src/guardc/command.h"

namespace guard::cli {

struct ExplainOptions {
  std::string rule;  // empty to list them all
};

Exit run(const ExplainOptions& options);

}  // namespace guard::cli
