#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace guard::manifest {

// The JSON key of each result column, for output schemas and results alike. A repeat of `id` is `id_2`, or the first
// such key that is no other column's name.
std::vector<std::string> result_keys(std::span<const std::string_view> names);

}  // namespace guard::manifest
