#include <fmt/core.h>

#include <unordered_set>

#include "src/catalog/apply.h"

namespace guard::catalog {
namespace {

template <class Part, class Action>
void for_each_part(sql::List<ddl::TablePart> parts, Action action) {
  for (const ddl::TablePart& part : parts) {
    if (const auto* wanted = std::get_if<Part>(&part)) action(*wanted);
  }
}

// Marks `table` where the columns that it takes from `source` cannot all be told.
bool can_copy_from(const Session& session, const Relation* source, StoredRelation& table) {
  mark(table.uncertain_columns, source == nullptr ? session.where : source->uncertain_columns);
  return source != nullptr && source != &table;
}

void add_parent(const Session& session, StoredRelation& table, const ddl::AddParent& part) {
  StoredRelation* parent = session.find(part.parent);
  if (can_copy_from(session, parent, table)) add_parent(session, table, *parent, part.partition);
}

void copy_like(const Session& session, StoredRelation& table, const ddl::Like& like) {
  const StoredRelation* source = session.find(like.table);
  if (const StoredType* type = session.store.type_then(qualified(like.table), session.here())) source = type->fields;
  if (!can_copy_from(session, source, table)) return;
  for (const Column* column : source->columns) {
    StoredColumn copy = stored(column);
    copy.local = true;
    copy.not_null &= source->kind == RelationKind::Table;
    const bool serial = copy.default_sequence != nullptr;
    copy.auto_increment &= serial ? like.defaults : like.identity;
    if (!like.defaults) {
      copy.default_sequence = nullptr;
      copy.sequence = nullptr;
    }
    if (!like.generated) copy.generated = nullptr;
    add_column(session, table, std::move(copy));
  }
  if (like.keys) copy_keys(session, *source, table);
}

void take_query_columns(const Session& session, StoredRelation& table, const ddl::CreateTable& create) {
  std::optional<std::vector<Column>> described;
  if (create.query != nullptr) {
    std::vector<StoredRelation*> sources;
    for (const sql::TableRef* source : mentions_of(*create.query).tables) sources.push_back(session.find(source->name));
    settle_views(session, sources);
    described =
        session.describe({.statements = {create.query}, .viewpoint = {latest, session.search_path}}, session.store);
  }
  if (!described) {
    session.warn_unreadable(fmt::format("cannot tell the columns that `{}` takes from its query", table.name));
    mark(table.uncertain_columns, session.where);
    described.emplace(create.query_columns.size());
  }
  for (size_t i = 0; i < described->size(); ++i) {
    const Column& output = (*described)[i];
    StoredColumn column;
    column.name = i < create.query_columns.size() ? create.query_columns[i].text : output.name;
    column.location = session.where;
    column.type = output.type;
    column.declared_type = output.declared_type;
    column.type_enforced = session.dialect() != Dialect::Sqlite;
    // MySQL puts the query's columns last, those that the statement also defines included.
    if (const Column* placed = add_column(session, table, std::move(column))) {
      session.store.keep_layout(table);
      std::erase(table.columns, placed);
      table.columns.push_back(placed);
    }
  }
}

void change_keys(const Session& session, StoredRelation& table, sql::List<ddl::TablePart> parts) {
  for_each_part<ddl::DropConstraint>(parts, [&](const auto& part) { drop_constraint(session, table, part); });
  for_each_part<ddl::RenameConstraint>(parts, [&](const auto& part) { rename_constraint(session, table, part); });
  for_each_part<ddl::AddKey>(parts, [&](const auto& part) { add_key(session, table, part); });
  for_each_part<ddl::AddForeignKey>(parts, [&](const auto& part) { add_foreign_key(session, table, part); });
}

// Null where the statement does nothing. A table that should not be there keeps what it has, and gains the rest.
StoredRelation* table_to_define(const Session& session, const ddl::CreateTable& create) {
  const std::string_view schema = session.schema_for(create.name, create.temporary);
  const std::string_view name = qualified(create.name).name;
  StoredRelation* present = session.occupant(schema, name, create.if_exists);
  const bool may_skip = create.if_exists == ddl::IfExists::Skip || session.condition != nullptr;
  // Where MySQL heeds case, these are two tables.
  if (present != nullptr && present->name != name && is_mysql_family(session.dialect()) && !may_skip) present = nullptr;
  if (present != nullptr && may_skip && !present->maybe_absent) return nullptr;
  if (present != nullptr && create.if_exists == ddl::IfExists::Replace) {
    drop_relation(session, *present, false);
    present = nullptr;
  }
  if (present == nullptr) return &session.add_relation(RelationKind::Table, create.name, create.temporary);
  if (present->maybe_absent || present->uncertain_columns) {
    mark_columns_uncertain(session, *present);
  } else {
    session.warn_conflict(fmt::format("`{}` is created a second time", name), present->location);
  }
  return present->kind == RelationKind::Table ? present : nullptr;
}

}  // namespace

std::vector<StoredRelation*> family_of(const Store& store, StoredRelation& relation) {
  std::vector<StoredRelation*> family{&relation};
  std::unordered_set<const Relation*> with_several_parents;
  for (size_t i = 0; i < family.size(); ++i) {
    for (const Relation* child : family[i]->children) {
      if (child->parents.size() == 1 || with_several_parents.insert(child).second) family.push_back(&stored(child));
    }
  }
  store.spend(8 * family.size());
  return family;
}

void add_parent(const Session& session, StoredRelation& table, StoredRelation& parent, bool partition) {
  const auto family = family_of(session.store, table);
  if (std::ranges::count(family, &parent) + std::ranges::count(table.parents, &parent) > 0) return;
  session.store.spend(table.parents.size() / 8);
  table.parents.push_back(&parent);
  parent.children.push_back(&table);
  table.is_partition = partition;
  for (const Column* column : parent.columns) {
    StoredColumn inherited = stored(column);
    inherited.local = false;
    StoredColumn* own = add_column(session, table, std::move(inherited));
    if (own == nullptr) continue;
    own->not_null |= column->not_null;
    own->local &= !partition;
  }
}

void detach(const Store& store, StoredRelation& child, StoredRelation& parent) {
  store.spend(parent.children.size() / 8);
  std::erase(child.parents, &parent);
  std::erase(parent.children, &child);
  if (!child.parents.empty()) return;
  child.is_partition = false;
  for (const Column* column : child.columns) stored(column).local = true;
}

void apply(const Session& session, const ddl::CreateTable& create) {
  StoredRelation* defined = table_to_define(session, create);
  if (defined == nullptr) return;
  StoredRelation& table = *defined;
  table.strict = create.strict;
  table.partitioned = create.partitioned;
  table.has_rowid = session.dialect() == Dialect::Sqlite && !create.without_rowid;
  if (create.module) return define_virtual_table(session, table, create);

  if (!create.of_type.empty()) copy_like(session, table, {.table = create.of_type});
  for_each_part<ddl::AddParent>(create.parts, [&](const auto& part) { add_parent(session, table, part); });
  for (const ddl::TablePart& part : create.parts) {
    if (const auto* like = std::get_if<ddl::Like>(&part)) copy_like(session, table, *like);
    if (std::holds_alternative<ddl::AddColumn>(part)) change_columns(session, table, {&part, 1}, false);
  }
  for (const ddl::TablePart& part : create.parts) {
    if (std::holds_alternative<ddl::AlterColumn>(part)) change_columns(session, table, {&part, 1}, false);
  }
  if (create.from_query) take_query_columns(session, table, create);
  change_keys(session, table, create.parts);
}

void apply(const Session& session, const ddl::AlterTable& alter) {
  StoredRelation* table = alter.if_exists ? session.find_exactly(alter.name) : session.find(alter.name);
  if (table == nullptr) {
    const StoredType* type = session.store.type_then(qualified(alter.name), session.here());
    if (type == nullptr || type->fields == nullptr) return;
    table = type->fields;
  }
  change_columns(session, *table, alter.parts, alter.only);
  change_keys(session, *table, alter.parts);
  for_each_part<ddl::DropParent>(alter.parts, [&](const auto& part) {
    StoredRelation* parent = session.find(part.parent);
    if (parent == nullptr || !session.surely_runs(table->name)) return;
    if (table->is_partition && table->own_keys.empty()) copy_keys(session, *parent, *table);
    // A detached partition keeps its parent's foreign keys.
    for (const StoredForeignKey& key : table->is_partition ? parent->foreign_keys : std::vector<StoredForeignKey>()) {
      add_foreign_key(session, *table, *key.written);
      table->foreign_keys.back().viewpoint = key.viewpoint;
    }
    detach(session.store, *table, *parent);
  });
  for_each_part<ddl::AddParent>(alter.parts, [&](const auto& part) { add_parent(session, *table, part); });
  for_each_part<ddl::SetRights>(alter.parts, [&](const auto& part) { table->as_caller = part.as_caller; });
}

void apply(const Session& session, const ddl::CreateSequence& create) {
  const std::string_view schema = session.schema_for(create.name);
  const std::string_view name = qualified(create.name).name;
  if (session.store.relation_in(schema, name) != nullptr) return;
  session.add_relation(RelationKind::Sequence, create.name);
}

}  // namespace guard::catalog
