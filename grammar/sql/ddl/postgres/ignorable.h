#pragma once

#include <string_view>

namespace guard::sql::postgres {

// Whether its first words show that a statement cannot itself change the catalog. Such a one is never parsed, so it may
// be of any size, and in the syntax of any version.
bool is_ignorable(std::string_view statement);

// Of an ignorable statement: whether it may set off triggers or call functions.
bool may_run_routines(std::string_view statement);

}  // namespace guard::sql::postgres
