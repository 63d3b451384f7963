#include "src/audit/who_reaches.h"

#include <fmt/core.h>

#include <set>

#include "src/audit/grid.h"
#include "src/audit/words.h"
#include "src/base/text.h"

namespace guard::audit {
namespace {

// Whether `pattern` names this table, with `suffix` after it. MySQL's default database could have any name.
bool names(std::string_view pattern, const manifest::Manifest& manifest, const manifest::ReachedTable& table,
           std::string_view suffix = {}) {
  const std::string name = fold_name(table.name()->str().append(suffix));
  if (matches_wildcard(pattern, name)) return true;
  std::string_view schema = view(table.schema());
  if (schema.empty() && manifest.search_path()->size() > 0) schema = view(manifest.search_path()->Get(0));
  if (schema.empty() && manifest.engine() == manifest::Engine::Sqlite) schema = "main";
  if (!schema.empty()) return matches_wildcard(pattern, fold_name(schema) + "." + name);
  return !suffix.empty() && std::ranges::count(pattern, '.') == 2 &&
         matches_wildcard(pattern.substr(pattern.find('.') + 1), name);
}

void search_table(std::vector<Reacher>& found, std::string_view pattern, const manifest::Manifest& manifest,
                  const manifest::Tool& tool, const manifest::ReachedTable& table) {
  if (names(pattern, manifest, table)) {
    found.push_back({tool.name()->str(), name_of(table), table.operations(), true, strings_of(table.routes())});
    return;
  }
  const size_t last_dot = pattern.rfind('.');
  if (last_dot == std::string_view::npos) return;
  for (const manifest::ReachedColumn* column : *table.columns()) {
    // A `*` over a table whose columns are not known covers whichever one is asked for.
    const bool any = column->name()->size() == 0;
    if (!names(pattern, manifest, table, any ? std::string(pattern.substr(last_dot)) : "." + column->name()->str())) {
      continue;
    }
    found.push_back({tool.name()->str(), name_of(table) + "." + name_of(*column), column->operations(),
                     !any && !column->uncertain(), strings_of(column->routes())});
  }
}

std::string near_miss(const manifest::Manifest& manifest, std::string_view target) {
  std::set<std::string> reached;
  for (const manifest::Tool* tool : *manifest.tools()) {
    for (const manifest::ReachedTable* table : *tool->tables()) {
      reached.insert(name_of(*table));
      for (const auto* column : *table->columns()) reached.insert(name_of(*table) + "." + name_of(*column));
    }
  }
  return std::string(closest_word(target, std::vector<std::string_view>(reached.begin(), reached.end())));
}

}  // namespace

Reachers who_reaches(const manifest::Manifest& manifest, std::string_view target) {
  Reachers reachers{std::string(target), manifest.checked_against_schema()};
  const std::string pattern = fold_name(target);
  for (const manifest::Tool* tool : *manifest.tools()) {
    for (const manifest::ReachedTable* table : *tool->tables()) {
      search_table(reachers.found, pattern, manifest, *tool, *table);
    }
  }
  if (reachers.found.empty()) reachers.near_miss = near_miss(manifest, target);
  return reachers;
}

std::string to_text(const Reachers& reachers) {
  std::vector<Row> rows;
  rows.reserve(reachers.found.size());
  for (const Reacher& found : reachers.found) {
    rows.push_back({found.tool, joined(names_of(found.operations)) + (found.certain ? "" : " (perhaps)"), found.reaches,
                    found.routes.empty() ? "" : "through " + joined(found.routes)});
  }
  if (rows.empty()) rows.push_back({fmt::format("No tool reaches {}.", reachers.target)});
  if (!reachers.near_miss.empty()) rows.push_back({fmt::format("Did you mean {}?", reachers.near_miss)});
  if (!reachers.checked_against_schema) rows.push_back({"Without a schema, views and triggers are not traced."});
  return aligned(rows);
}

}  // namespace guard::audit
