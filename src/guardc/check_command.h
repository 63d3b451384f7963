#pragma once

#include <string>
#include <vector>

#include "src/guardc/command.h"

namespace guard::cli {

struct CheckOptions {
  std::vector<std::string> paths;
  std::string stdin_filename{guardfile::standard_input_path};
  compile::Outside outside;
  Reporting reporting;
  bool fix = false;
};

Exit run(const CheckOptions& options);

}  // namespace guard::cli
