#include "src/compile/mariadb_demands.h"

#include <algorithm>

namespace guard::compile {
namespace {

// Whether it stands in or after an upsert's assignments.
bool follows_an_update(const Reach& reach, const ColumnUse& use) {
  return std::ranges::any_of(reach.columns, [&](const ColumnUse& other) {
    return other.op == ColumnOp::Update && other.origin.route == direct &&
           other.origin.span.begin < use.origin.span.begin;
  });
}

// The statement's own INSERT or REPLACE, if this is its target.
const Effect* insert_into(const Reach& reach, const TableUse& table) {
  if (table.origin.route != direct || !is_write(table.op)) return nullptr;
  const auto insert = std::ranges::find_if(reach.effects, [](const Effect& effect) {
    return effect.origin.route == direct && (effect.kind == EffectKind::Insert || effect.kind == EffectKind::Replace);
  });
  return insert == reach.effects.end() ? nullptr : &*insert;
}

// A view is an inner query, and an UPDATE that reads its own target is run as a join.
bool updates_with_join_and_query(const Reach& reach) {
  const auto update = std::ranges::find_if(reach.effects, [](const Effect& effect) {
    return effect.origin.route == direct && effect.kind == EffectKind::Update;
  });
  if (update == reach.effects.end()) return false;
  std::vector<const TableUse*> named;
  for (const TableUse& use : reach.tables) {
    if (use.origin.route == direct) named.push_back(&use);
  }
  if (update->joined_tables > 0)
    return named.size() > update->joined_tables || std::ranges::any_of(named, &TableUse::view);
  const auto target = std::ranges::find(named, TableOp::Update, &TableUse::op);
  return target != named.end() && std::ranges::count(named, (*target)->table, &TableUse::table) > 1;
}

}  // namespace

std::optional<ColumnDemand> mariadb_insert_demand(const Reach& reach, const TableUse& table, const ColumnUse& use) {
  const Effect* insert = insert_into(reach, table);
  if (insert == nullptr) return std::nullopt;
  const bool read = use.op == ColumnOp::Read;
  const bool in_new_row = use.op == ColumnOp::Insert || (read && !follows_an_update(reach, use));
  const bool upserts_view = insert->upsert && table.view;
  const bool in_only_row = in_new_row && insert->listed_rows == 1;
  return ColumnDemand{
      .select =
          reach.returns_rows || (read && !in_only_row) || (insert->upsert && !table.view && use.op == ColumnOp::Update),
      .insert = reach.returns_rows || in_new_row || upserts_view,
      .update = use.op == ColumnOp::Update || upserts_view || (insert->upsert && (in_new_row || reach.returns_rows)),
  };
}

std::set<TableName> mariadb_update_bystanders(const Reach& reach, const catalog::Catalog& catalog) {
  if (!updates_with_join_and_query(reach)) return {};
  std::set<TableName> opened;
  size_t openings = 0;
  std::vector<const catalog::Relation*> written;
  for (const TableUse& use : reach.tables) {
    if (reach.hop(use.origin.route, StepKind::Trigger) != nullptr ||
        reach.hop(use.origin.route, StepKind::Function) != nullptr) {
      opened.insert(use.table);
      ++openings;
    }
    const catalog::Relation* relation = catalog.find_relation(use.table.schema, use.table.name, {});
    if (relation != nullptr && is_write(use.op)) written.push_back(relation);
  }
  for (size_t i = 0; i < written.size(); ++i) {
    for (const catalog::ForeignKey& key : written[i]->referenced_by) {
      if (!opened.insert({key.child->schema, key.child->name}).second) continue;
      ++openings;
      if (key.on_update != catalog::KeyAction::None) written.push_back(key.child);
    }
  }
  // It skips the first that it opens, and we cannot tell which of several that is.
  return openings > 1 ? opened : std::set<TableName>();
}

}  // namespace guard::compile
