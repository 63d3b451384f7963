#pragma once

#include <string>
#include <string_view>

namespace guard {

// "1 tool", "2 tools".
inline std::string counted(size_t count, std::string_view noun) {
  return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

}  // namespace guard
