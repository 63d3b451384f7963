#pragma once

#include <string_view>
#include <vector>

#include "grammar/sql/ddl/portion.h"

namespace guard::sql::postgres {

// What psql would do to the schema with this script. It never fails: what it cannot read is an Unreadable change.
std::vector<ddl::Change> read_script(std::string_view text, Arena& arena);

std::vector<ddl::Portion> cut_script(std::string_view text);

}  // namespace guard::sql::postgres
