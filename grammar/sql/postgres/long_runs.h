#pragma once

#include <optional>
#include <string_view>

#include "grammar/sql/tree/parsed.h"

namespace guard::sql::postgres {

// libpg_query takes quadratic time or memory for a run of operator characters that holds signs or `/*`; of the parts of
// a setting's name; and of signs before a number. This finds one that is past the limit, from the text alone.
std::optional<Fault> overlong_run(std::string_view text);

}  // namespace guard::sql::postgres
