#include "src/audit/diff.h"

#include <fmt/core.h>

#include "src/audit/change_log.h"
#include "src/base/ordered_batches.h"

namespace guard::audit {
namespace {

// A tool that is not SQL is null.
using NamedTool = std::pair<std::string_view, const manifest::Tool*>;

std::vector<NamedTool> tools_by_name(const manifest::Manifest& manifest) {
  std::vector<NamedTool> tools;
  tools.reserve(manifest.tools()->size() + manifest.omitted_tools()->size());
  for (const manifest::Tool* tool : *manifest.tools()) tools.emplace_back(view(tool->name()), tool);
  for (const flatbuffers::String* name : *manifest.omitted_tools()) tools.emplace_back(view(name), nullptr);
  if (manifest.omitted_tools()->size() > 0) std::ranges::stable_sort(tools, {}, &NamedTool::first);
  return tools;
}

// What each side has under one name.
struct Sides {
  std::string_view name;
  std::optional<const manifest::Tool*> before;
  std::optional<const manifest::Tool*> after;
};

std::vector<Sides> pair_tools(const manifest::Manifest& before, const manifest::Manifest& after) {
  const auto side = [](const auto* tool) { return tool != nullptr ? std::optional(*tool) : std::nullopt; };
  std::vector<Sides> pairs;
  for_each_pair(
      tools_by_name(before), tools_by_name(after),
      [&](std::string_view name, const auto* was, const auto* is) { pairs.push_back({name, side(was), side(is)}); });
  return pairs;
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

void compare_sides(Diff& diff, Dialect dialect, const Sides& sides) {
  const auto& [name, before, after] = sides;
  ChangeLog log(diff.changes, name);
  if (!after) {
    log.add({Verdict::Narrowed, "tool", "", "removed"});
  } else if (!before || (*before == nullptr) != (*after == nullptr)) {
    log.add({Verdict::Widened, "tool", "", *after == nullptr ? "added, and not SQL" : "added"});
    if (*after != nullptr) compare_reach(log, dialect, nullptr, **after);
  } else if (*after == nullptr) {
    diff.not_compared.emplace_back(name);
  } else {
    compare_tool(log, dialect, **before, **after);
  }
}

void put_widenings_first(std::vector<Change>& changes) {
  std::ranges::stable_sort(changes, {}, [](const Change& change) { return std::tie(change.tool, change.verdict); });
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
  put_widenings_first(diff.changes);

  const auto compare_batch = [&](std::span<const Sides> batch) {
    Diff part;
    for (const Sides& sides : batch) compare_sides(part, dialect, sides);
    put_widenings_first(part.changes);
    return part;
  };
  for_batches_in_order(pair_tools(*before.manifest, *after.manifest), tools_per_batch, compare_batch, [&](Diff& part) {
    std::ranges::move(part.changes, std::back_inserter(diff.changes));
    std::ranges::move(part.not_compared, std::back_inserter(diff.not_compared));
  });
  return diff;
}

}  // namespace guard::audit
