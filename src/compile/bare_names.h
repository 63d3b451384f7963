#pragma once

#include <string_view>

#include "src/base/dialect.h"

namespace guard::compile {

// Whether a table or column of this name can be written without quotes, and still mean just that name.
bool may_stand_bare(Dialect dialect, std::string_view name);

}  // namespace guard::compile
