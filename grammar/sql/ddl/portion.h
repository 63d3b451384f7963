#pragma once

#include <functional>
#include <vector>

#include "grammar/sql/ddl/change.h"
#include "grammar/sql/tree/arena.h"

namespace guard::sql::ddl {

// Reads some statements of a script. It needs nothing from the other portions, so all can be read side by side.
using Portion = std::function<std::vector<Change>(Arena&)>;

}  // namespace guard::sql::ddl
