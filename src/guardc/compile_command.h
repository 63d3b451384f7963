#pragma once

#include "src/guardc/command.h"

namespace guard::cli {

struct CompileOptions {
  std::string file;
  std::string output;
  compile::Outside outside;
  Reporting reporting;
  bool verify = false;
  bool only_sql = false;
};

Exit run(const CompileOptions& options);

}  // namespace guard::cli
