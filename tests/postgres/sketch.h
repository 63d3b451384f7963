#pragma once

#include <string>

#include "grammar/sql/tree/tree.h"

namespace guard::sql {

// All that a PostgreSQL tree holds, on one line and without its spans.
std::string sketch(const Query& query);
std::string sketch(Path path);

}  // namespace guard::sql
