#include "src/manifest/result_keys.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

namespace guard::manifest {

std::vector<std::string> result_keys(std::span<const std::string_view> names) {
  // Nearly every result has distinct names, which this tells without a map.
  std::vector<std::string_view> sorted(names.begin(), names.end());
  std::ranges::sort(sorted);
  if (std::ranges::adjacent_find(sorted) == sorted.end()) return {names.begin(), names.end()};

  std::unordered_map<std::string_view, size_t> last_number;
  for (const std::string_view name : names) last_number.emplace(name, 0);

  std::vector<std::string> keys;
  keys.reserve(names.size());
  for (const std::string_view name : names) {
    size_t& number = last_number[name];
    std::string key(name);
    while (++number > 1) {
      key = fmt::format("{}_{}", name, number);
      if (!last_number.contains(key)) break;
    }
    keys.push_back(std::move(key));
  }
  return keys;
}

}  // namespace guard::manifest
