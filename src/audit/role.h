#pragma once

#include <optional>
#include <string>
#include <tl/expected.hpp>
#include <vector>

#include "src/manifest/manifest.h"

namespace guard::audit {

struct Grantee {
  std::string name;
  std::optional<std::string> host;  // of an existing MySQL or MariaDB account
};

struct RoleScript {
  std::string sql;
  std::vector<std::string> warnings;
};

// Creates the role if it is missing, and grants it the manifest's privileges. It revokes nothing. The error says why
// there can be no such script.
tl::expected<RoleScript, std::vector<std::string>> role_script(const manifest::Manifest& manifest,
                                                               const Grantee& grantee);

}  // namespace guard::audit
