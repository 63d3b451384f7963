#pragma once

#include "src/audit/diff_output.h"
#include "src/guardc/command.h"

namespace guard::cli {

struct DiffOptions {
  std::string old_file;
  std::string new_file;
  compile::Outside outside;
  compile::Outside old_outside;  // what it leaves empty is taken from `outside`
  audit::DiffFormat format = audit::DiffFormat::Human;
  bool deny_review = false;
};

Exit run(const DiffOptions& options);

}  // namespace guard::cli
