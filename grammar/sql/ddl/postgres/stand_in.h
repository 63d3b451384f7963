#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace guard::sql::postgres {

// A query that reaches what a utility statement in a routine does, for those that have one: NOTIFY, LOCK, REFRESH, and
// the SET of a lock timeout or of when constraints are checked.
std::optional<std::string> stand_in_for(std::string_view statement);

}  // namespace guard::sql::postgres
