#pragma once

#include <string_view>

namespace guard::sql::postgres {

// libpg_query writes the value of `SET (a, b) = value` once for each target, so nested ones grow exponentially, and it
// ends the process when its output passes a gigabyte. This tells from the text alone whether to keep it away.
bool expands_too_far(std::string_view text);

}  // namespace guard::sql::postgres
