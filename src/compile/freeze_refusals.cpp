#include <fmt/core.h>

#include <algorithm>

#include "src/compile/freeze.h"
#include "src/compile/freeze_json_schemas.h"

namespace guard::compile {
namespace {

void refuse_guard(Diagnostics& found, Location location, std::string message, std::string help) {
  found.push_back(
      {.rule = "unenforced-guard", .message = std::move(message), .location = location, .help = std::move(help)});
}

void check_chain(Diagnostics& found, const ValueChain& chain, Location location) {
  if (std::ranges::find(chain, Provider::Oauth2, &ValueSource::provider) == chain.end()) return;
  refuse_guard(found, location, "guardrun cannot fetch an `oauth2` value", "use `env`, `file` or `literal`");
}

void check_params(Diagnostics& found, const Analysis& analysis) {
  const bool has_window = analysis.policy.limits().idempotency_window.has_value();
  for (size_t i = 0; i < analysis.guardfile.grants.size(); ++i) {
    const SqlGrant& grant = analysis.guardfile.grants[i];
    for (const Param& param : grant.params) {
      check_chain(found, param.details().pinned, param.location);
      if (has_window && param.name == idempotency_key && may_write(grant, analysis.reaches.at(i))) {
        refuse_guard(found, param.location,
                     fmt::format("`idempotency-window` needs the input name `{}` for itself", idempotency_key),
                     "rename the param");
      }
    }
  }
}

}  // namespace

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
    refuse_guard(found, guard.location, fmt::format("guardrun does not enforce `{}`", guard.value),
                 "remove it, or serve this file with a runtime that enforces it");
  }
  if (guardfile.database) check_chain(found, guardfile.database->dsn, guardfile.database->location);
  check_params(found, analysis);
  return found;
}

}  // namespace guard::compile
