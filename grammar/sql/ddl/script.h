#pragma once

#include <string_view>
#include <vector>

#include "grammar/sql/ddl/change.h"
#include "grammar/sql/tree/arena.h"
#include "src/base/dialect.h"

namespace guard::sql::ddl {

// Reads any text, of any size. It never fails: what it cannot read is an Unreadable change.
std::vector<Change> read_script(Dialect dialect, std::string_view text, Arena& arena);

}  // namespace guard::sql::ddl
