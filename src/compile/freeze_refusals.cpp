#include <fmt/core.h>

#include "src/compile/freeze.h"

namespace guard::compile {

Diagnostics dropped_guards(const Analysis& analysis, OtherGrants other_grants) {
  const Guardfile& guardfile = analysis.guardfile;
  Diagnostics found;
  if (guardfile.grants.empty()) {
    found.push_back({.rule = "non-sql-grant",
                     .message = "there is no SQL grant to compile",
                     .location = guardfile.location,
                     .help = "guardrun serves only SQL tools"});
  } else if (other_grants == OtherGrants::Refuse) {
    for (const auto& tool : guardfile.other_tools) {
      found.push_back({.rule = "non-sql-grant",
                       .message = fmt::format("`{}` is not a SQL tool, so guardrun cannot serve it", tool.value),
                       .location = tool.location,
                       .help = "pass --only-sql to compile the SQL tools alone"});
    }
  }
  for (const auto& guard : guardfile.unenforced_guards) {
    found.push_back({.rule = "unenforced-guard",
                     .message = fmt::format("guardrun does not enforce `{}`", guard.value),
                     .location = guard.location,
                     .help = "remove it, or serve this file with a runtime that enforces it"});
  }
  return found;
}

}  // namespace guard::compile
