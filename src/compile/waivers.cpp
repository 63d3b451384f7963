#include "src/compile/waivers.h"

#include <fmt/core.h>

#include <iterator>
#include <map>
#include <tuple>

#include "checks/checks.h"
#include "src/base/text.h"

namespace guard::compile {
namespace {

Diagnostic unknown_rule(const Waiver& waiver) {
  return {.severity = Severity::Warning,
          .rule = "invalid-waiver",
          .message = fmt::format("there is no rule `{}` to waive", waiver.rule),
          .location = waiver.location,
          .help = help_for_unknown_rule(waiver.rule)};
}

Diagnostic waives_an_error(const Waiver& waiver) {
  return {.severity = Severity::Warning,
          .rule = "invalid-waiver",
          .message = fmt::format("`{}` is an error, and only warnings can be waived", waiver.rule),
          .location = waiver.location,
          .label = "has no effect",
          .help = fmt::format("`guardc explain {}` says how to fix it, or what the policy must allow", waiver.rule)};
}

Diagnostic unused(const Waiver& waiver) {
  // Not safe: the warning may come back under another `--schema` or `--policy`.
  return {.severity = Severity::Warning,
          .rule = "unused-waiver",
          .message = fmt::format("there is no `{}` warning here to waive", waiver.rule),
          .location = waiver.location,
          .help = "remove the waiver",
          .fix = Fix{.title = "Remove the waiver", .edits = {{waiver.location, ""}}, .safe = false}};
}

}  // namespace

std::string help_for_unknown_rule(std::string_view name) {
  std::vector<std::string_view> names;
  for (const checks::Rule* rule : checks::all_rules()) names.push_back(rule->name);
  const std::string_view closest = closest_word(name, names);
  return closest.empty() ? "`guardc explain` lists the rules" : fmt::format("did you mean `{}`?", closest);
}

void apply_waivers(std::span<const Waiver> waivers, const Source& own_file, Diagnostics& diagnostics) {
  if (waivers.empty()) return;
  using Place = std::tuple<std::string_view, const Source*, uint32_t>;
  std::multimap<Place, size_t> warnings;
  for (size_t i = 0; i < diagnostics.size(); ++i) {
    const Diagnostic& found = diagnostics[i];
    if (found.severity != Severity::Warning) continue;
    warnings.emplace(Place{found.rule, found.location.source, found.location.span.begin}, i);
  }

  // An error may have stopped the analysis short of the warning that a waiver is for.
  const bool fully_analysed = !has_errors(diagnostics);
  std::vector<bool> waived(diagnostics.size());
  Diagnostics kept;
  for (const Waiver& waiver : waivers) {
    const auto first = warnings.lower_bound({waiver.rule, waiver.covers.source, waiver.covers.span.begin});
    const auto last = warnings.lower_bound({waiver.rule, waiver.covers.source, waiver.covers.span.end});
    for (auto warning = first; warning != last; ++warning) waived[warning->second] = true;
    if (first != last || waiver.location.source != &own_file) continue;
    const checks::Rule* rule = checks::find_rule(waiver.rule);
    if (rule == nullptr) {
      kept.push_back(unknown_rule(waiver));
    } else if (rule->severity == Severity::Error) {
      kept.push_back(waives_an_error(waiver));
    } else if (fully_analysed) {
      kept.push_back(unused(waiver));
    }
  }
  for (size_t i = 0; i < diagnostics.size(); ++i) {
    if (!waived[i]) kept.push_back(std::move(diagnostics[i]));
  }
  diagnostics = std::move(kept);
}

}  // namespace guard::compile
