#pragma once

#include <string>
#include <vector>

#include "src/base/dialect.h"
#include "src/guardc/command.h"

namespace guard::cli {

struct InitOptions {
  Dialect dialect = Dialect::Postgres;
  std::vector<std::string> schema_paths;
  std::string output = "app.mcp.kdl";  // "-" for standard output
};

Exit run(const InitOptions& options);

}  // namespace guard::cli
