#pragma once

#include <string>
#include <tl/expected.hpp>
#include <vector>

#include "src/catalog/script.h"

namespace guard::catalog {

struct ScriptPath {
  std::string path;
  ScriptKind kind = ScriptKind::Sql;
};

// The files that a file, folder or glob stands for, in the order that their migration tool runs them, and without those
// that only undo. The error is the reason alone.
tl::expected<std::vector<ScriptPath>, std::string> list_scripts(const std::string& path);

}  // namespace guard::catalog
