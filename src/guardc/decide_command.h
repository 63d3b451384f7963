#pragma once

#include "src/base/dialect.h"
#include "src/guardc/command.h"

namespace guard::cli {

struct DecideOptions {
  Dialect dialect = Dialect::Postgres;
  compile::Outside outside;
  bool jsonl = false;
};

Exit run(const DecideOptions& options);

}  // namespace guard::cli
