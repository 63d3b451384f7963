#pragma once

#include <string>
#include <string_view>

namespace guard::sql::ddl {

// A cast with a function is kept as an operator, under a symbol that no real one can have.
inline std::string cast_symbol(std::string_view target_type) { return std::string("::").append(target_type); }

}  // namespace guard::sql::ddl
