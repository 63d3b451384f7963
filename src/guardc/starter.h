#pragma once

#include <string>
#include <vector>

#include "src/catalog/catalog.h"

namespace guard::cli {

// The text of a first guardfile for a schema.
struct Starter {
  std::string head;                 // `schema`, `policy`, and the start of `wrap`
  std::vector<std::string> grants;  // a list and a get for each table
  std::string tail = "}\n";
  size_t secrets = 0;
};

Starter draft_starter(const catalog::Catalog& catalog, const std::vector<std::string>& schema_paths);

}  // namespace guard::cli
