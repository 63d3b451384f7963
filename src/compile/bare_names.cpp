#include "src/compile/bare_names.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "src/resolve/resolve.h"

namespace guard::compile {

// The grammar knows best which words are reserved, or mean something else: `order`, `user`.
bool may_stand_bare(Dialect dialect, std::string_view name) {
  const auto in_a_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c >= 0x80; };
  if (!std::ranges::all_of(name, in_a_word)) return false;
  const PolicySet no_policy;
  const Reach reach =
      resolve::reach_of(fmt::format("SELECT {0} FROM {0}", name), {.dialect = dialect, .policy = &no_policy});
  return reach.problems.empty() && reach.tables.size() == 1 && reach.tables[0].table.name == name &&
         std::ranges::count(reach.columns, name, &ColumnUse::column) > 0;
}

}  // namespace guard::compile
