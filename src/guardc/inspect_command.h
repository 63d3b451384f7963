#pragma once

#include "src/guardc/command.h"

namespace guard::cli {

struct InspectOptions {
  std::string file;
  compile::Outside outside;
  bool json = false;
  std::string who_reaches;
};

Exit run(const InspectOptions& options);

}  // namespace guard::cli
