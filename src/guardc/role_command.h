#pragma once

#include "src/audit/role.h"
#include "src/guardc/command.h"

namespace guard::cli {

struct RoleOptions {
  std::string file;
  compile::Outside outside;
  audit::Grantee grantee;
};

Exit run(const RoleOptions& options);

}  // namespace guard::cli
