#include "src/audit/diff.h"

#include <fmt/core.h>

#include "src/audit/change_log.h"

namespace guard::audit {
namespace {

// A tool that is not SQL is null.
using Tools = std::map<std::string_view, const manifest::Tool*>;

Tools tools_of(const manifest::Manifest& manifest) {
  Tools tools;
  for (const manifest::Tool* tool : *manifest.tools()) tools.emplace(view(tool->name()), tool);
  for (const flatbuffers::String* name : *manifest.omitted_tools()) tools.emplace(view(name), nullptr);
  return tools;
}

void compare_tool(ChangeLog& log, Dialect dialect, const manifest::Tool& before, const manifest::Tool& after) {
  compare_inputs(log, dialect, before, after);
  compare_reach(log, dialect, &before, after);
  log.compare_guard("tool", "", !before.writes(), !after.writes(), "now writes", "no longer writes");
  log.compare_guard("tool", "", !before.returns_rows(), !after.returns_rows(), "now returns rows",
                    "no longer returns rows");
  if (before.returns_rows() && after.returns_rows()) {
    log.compare_bound("limit", "max-rows", "", Looser::Higher, bound_of(before.max_rows()), bound_of(after.max_rows()));
  }
  if (before.writes() && after.writes()) {
    log.compare_bound("limit", "max-writes", "", Looser::Higher, bound_of(before.max_writes()),
                      bound_of(after.max_writes()));
    if (before.destructive() && !after.destructive()) {
      log.add({Verdict::Review, "tool", "", "no longer marked destructive"});
    }
  }
}

}  // namespace

std::string Change::message(std::string (*quote)(std::string_view)) const {
  const auto piece = [&](const std::string& text) {
    return text.empty() ? "" : " " + (quote == nullptr ? text : quote(text));
  };
  return fmt::format("{}{}: {}{}", kind, piece(subject), what, piece(detail));
}

Diff compare(const Subject& before, const Subject& after) {
  const Dialect dialect = manifest::dialect_of(after.manifest->engine());
  Diff diff;
  ChangeLog server_log(diff.changes, "");
  compare_servers(server_log, before, after);

  for_each_pair(tools_of(*before.manifest), tools_of(*after.manifest),
                [&](std::string_view name, const auto* old_tool, const auto* new_tool) {
                  ChangeLog log(diff.changes, name);
                  if (new_tool == nullptr) {
                    log.add({Verdict::Narrowed, "tool", "", "removed"});
                  } else if (old_tool == nullptr || (*old_tool == nullptr) != (*new_tool == nullptr)) {
                    log.add({Verdict::Widened, "tool", "", *new_tool == nullptr ? "added, and not SQL" : "added"});
                    if (*new_tool != nullptr) compare_reach(log, dialect, nullptr, **new_tool);
                  } else if (*new_tool == nullptr) {
                    diff.not_compared.emplace_back(name);
                  } else {
                    compare_tool(log, dialect, **old_tool, **new_tool);
                  }
                });
  std::ranges::stable_sort(diff.changes, {},
                           [](const Change& change) { return std::tie(change.tool, change.verdict); });
  return diff;
}

}  // namespace guard::audit
