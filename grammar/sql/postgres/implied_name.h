#pragma once

#include <string_view>

#include "grammar/sql/tree/tree.h"

namespace guard::sql::postgres {

// What the server calls a result column with no alias. Empty where that depends on what a `*` stands for.
std::string_view implied_name(const Expr& expr);

}  // namespace guard::sql::postgres
