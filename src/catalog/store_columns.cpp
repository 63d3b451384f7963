// The part of the store that knows which columns a relation had, and when.

#include <unordered_set>
#include <utility>

#include "src/catalog/store.h"

namespace guard::catalog {
namespace {

// Whether all the columns that it had then are still there, under the same names.
bool only_grew_since(const StoredRelation& relation, Moment moment) {
  return relation.created <= moment && (relation.layouts.empty() || relation.layouts.back().until <= moment);
}

}  // namespace

StoredColumn& Store::make_column(StoredColumn&& column) {
  spend(sizeof(StoredColumn) / 4);
  return columns_.emplace_back(std::move(column));
}

void Store::keep_layout(StoredRelation& relation) {
  const Moment unchanged_since = relation.layouts.empty() ? 0 : relation.layouts.back().until;
  if (remembered_ == 0 || remembered_ < unchanged_since || relation.created == now_ || unchanged_since == now_) return;
  auto columns = layout_at(relation, latest);
  spend(columns.size() * sizeof(NamedColumn) / 4);
  for (NamedColumn& named : columns) named.name = arena_.text(named.name);
  relation.layouts.push_back({now_, std::move(columns)});
}

std::vector<NamedColumn> Store::layout_at(const StoredRelation& relation, Moment moment) const {
  const auto layout = std::ranges::upper_bound(relation.layouts, moment, {}, &Layout::until);
  std::vector<NamedColumn> columns;
  if (layout != relation.layouts.end()) {
    columns = layout->columns;
  } else {
    columns.reserve(relation.columns.size());
    for (const Column* column : relation.columns) columns.push_back({column->name, column});
  }
  spend(2 * columns.size());
  std::erase_if(columns, [&](NamedColumn named) { return stored(named.column).added > moment; });
  return columns;
}

std::unordered_map<std::string, const Column*> Store::columns_by_name(const StoredRelation& relation,
                                                                      Moment moment) const {
  std::unordered_map<std::string, const Column*> columns;
  for (const auto& [name, column] : layout_at(relation, moment)) columns.emplace(normal_name(name), column);
  spend(16 * columns.size());
  return columns;
}

StoredColumn* Store::column(const Relation& relation, std::string_view name) const {
  // The limit on columns keeps this short, so it counts for less than same_name() would.
  spend(relation.columns.size() / 2);
  const auto found = std::ranges::find_if(
      relation.columns, [&](const Column* column) { return same_name_uncounted(column->name, name); });
  return found == relation.columns.end() ? nullptr : &stored(*found);
}

const Column* Store::column(std::span<const NamedColumn> columns, std::string_view name) const {
  const auto found = std::ranges::find_if(columns, [&](NamedColumn column) { return same_name(column.name, name); });
  return found == columns.end() ? nullptr : found->column;
}

std::vector<NamedColumn> Store::columns_by_following(const StoredRelation& relation, Moment moment) const {
  std::vector<NamedColumn> today = layout_at(relation, latest);
  if (only_grew_since(relation, moment)) return today;
  // Back to the table that was there then, with the moment at which each later one took over.
  std::vector<std::pair<const StoredRelation*, Moment>> successors;
  const StoredRelation* original = &relation;
  while (original->created > moment) {
    const auto takeover = std::ranges::find_if(
        original->takeovers, [&](const Takeover& each) { return each.predecessor->dropped > moment; });
    if (takeover == original->takeovers.end()) break;
    successors.emplace_back(original, takeover->moment);
    original = takeover->predecessor;
  }
  std::vector<NamedColumn> columns = layout_at(*original, moment);
  for (; !successors.empty(); successors.pop_back()) {
    const auto rebuilt = columns_by_name(*successors.back().first, successors.back().second);
    for (NamedColumn& named : columns) {
      const auto successor = rebuilt.find(normal_name(named.column->name));
      if (successor != rebuilt.end()) named.column = successor->second;
    }
  }
  std::unordered_map<const Column*, std::string_view> names_then;
  for (const auto& [name, column] : columns) names_then.emplace(column, name);
  spend(16 * columns.size());
  std::unordered_set<std::string> taken;
  std::vector<NamedColumn*> newer;
  for (NamedColumn& named : today) {
    const auto then = names_then.find(named.column);
    if (then == names_then.end()) {
      newer.push_back(&named);
    } else if (std::exchange(named.name, then->second) != then->second) {
      taken.insert(normal_name(then->second));
    }
  }
  // A newer column whose name then meant another is still under `*`, but no SQL of then can spell it.
  constexpr std::string_view unspellable("\0", 1);
  for (NamedColumn* named : newer) {
    if (taken.contains(normal_name(named->name))) named->name = unspellable;
  }
  return today;
}

// A name that is gone breaks the view. Its old column stays in the list, so that the others keep their places.
std::vector<NamedColumn> Store::columns_frozen_by_name(const StoredRelation& relation, Moment moment) const {
  const StoredRelation* then = relation_in(relation.schema, relation.name, moment);
  if (then == nullptr) return layout_at(relation, latest);
  auto columns = layout_at(*then, moment);
  if (then == &relation && only_grew_since(relation, moment)) return columns;
  const auto today = columns_by_name(relation, latest);
  for (NamedColumn& named : columns) {
    if (const auto present = today.find(normal_name(named.name)); present != today.end())
      named.column = present->second;
  }
  return columns;
}

std::vector<NamedColumn> Store::columns_at(const Relation& relation, Moment moment, bool for_star) const {
  const StoredRelation& known = stored(&relation);
  std::vector<NamedColumn> columns;
  if (moment == latest || (dialect_ == Dialect::Sqlite && for_star)) {
    columns = layout_at(known, latest);
  } else if (is_mysql_family(dialect_)) {
    columns = columns_frozen_by_name(known, moment);
  } else if (dialect_ == Dialect::Sqlite) {
    columns = columns_by_following(known, moment);
  } else if (moment >= known.created) {
    columns = layout_at(known, moment);
  } else {
    // Out of order, so it may have seen any of them.
    columns = for_star ? layout_at(known, latest) : columns_by_following(known, known.created);
  }
  if (for_star) std::erase_if(columns, [](NamedColumn named) { return named.column->hidden; });
  return columns;
}

}  // namespace guard::catalog
