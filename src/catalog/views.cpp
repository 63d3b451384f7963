#include <fmt/core.h>

#include <unordered_set>

#include "src/catalog/apply.h"

namespace guard::catalog {
namespace {

StoredRelation* source_of(const Store& store, const StoredRelation& view, const sql::TableRef& table) {
  const auto [schema, name] = qualified(table.name);
  const Relation* found = store.find_relation(schema, name, view.query->viewpoint);
  return found != nullptr ? &stored(found) : nullptr;
}

// SQLite tells apart the columns that share a name.
void number_duplicates(std::vector<Column>& columns) {
  std::unordered_set<std::string> taken;
  for (Column& column : columns) {
    const std::string plain = column.name;
    for (int n = 1; !taken.insert(ascii_lower(column.name)).second; ++n) column.name = fmt::format("{}:{}", plain, n);
  }
}

// Columns keep their identity, and outside SQLite their names, since other views are bound to them.
void describe(const Session& session, StoredRelation& view) {
  constexpr size_t least_steps = 512;
  session.store.spend(least_steps + view.query->text.size());
  auto described = view.query->opaque ? std::nullopt : session.describe(*view.query, session.store);
  const sql::List<sql::Name> listed = view.view->columns;
  if (view.uncertain_columns == view.location) {
    view.uncertain_columns = {};
    session.store.note_redefined(view);
  }
  if (!described) {
    mark(view.uncertain_columns, view.location);
    described.emplace(std::max(listed.size(), view.columns.size()));
  }
  const bool sqlite = session.dialect() == Dialect::Sqlite;
  for (size_t i = 0; i < described->size(); ++i) {
    std::string& name = (*described)[i].name;
    if (i < listed.size()) name = listed[i].text;
    if (i < view.columns.size() && (!sqlite || name.empty())) name = view.columns[i]->name;
  }
  if (sqlite) number_duplicates(*described);
  view.columns.resize(described->size());
  for (size_t i = 0; i < described->size(); ++i) {
    if (view.columns[i] == nullptr) view.columns[i] = &session.store.make_column({});
    Column& output = (*described)[i];
    static_cast<Column&>(stored(view.columns[i])) = {.name = std::move(output.name),
                                                     .location = view.location,
                                                     .declared_type = output.declared_type,
                                                     .type = output.type,
                                                     .type_enforced = output.type_enforced,
                                                     .not_null = output.not_null};
  }
}

StoredRelation* view_to_define(const Session& session, const ddl::CreateView& create) {
  const std::string_view schema = session.schema_for(create.name, create.temporary);
  const std::string_view name = qualified(create.name).name;
  const RelationKind kind = create.materialized ? RelationKind::MaterializedView : RelationKind::View;
  StoredRelation* present = session.occupant(schema, name, create.if_exists);
  if (present == nullptr) return &session.add_relation(kind, create.name, create.temporary);

  const bool replaces = create.if_exists == ddl::IfExists::Replace;
  const bool may_skip = !replaces && (create.if_exists == ddl::IfExists::Skip || session.condition != nullptr);
  if (may_skip && !present->maybe_absent) return nullptr;
  if (!replaces && !present->maybe_absent) {
    session.warn_conflict(fmt::format("`{}` is created a second time", name), present->location);
  }
  // Whether the old definition or the new one is in force.
  const bool repeats = present->query && !present->uncertain_reads && present->query->text == create.text;
  const bool in_doubt = !repeats && (may_skip || !session.surely_runs(name) || (!replaces && !present->maybe_absent));
  StoredRelation* view = present;
  if (session.is_postgres() && replaces) {
    session.store.keep_layout(*view);
    // Old versions of pg_dump turn a table into a view.
    if (view->kind == RelationKind::Table) view->columns.clear();
    view->kind = kind;
    view->uncertain_columns = view->uncertain_reads = {};
    view->location = session.where;
    session.store.note_redefined(*view);
  } else {
    drop_relation(session, *present, false);
    view = &session.add_relation(kind, create.name, create.temporary);
  }
  if (in_doubt) mark(view->uncertain_reads, session.where);
  return view;
}

void add_dependent(std::vector<StoredRelation*>& views, StoredRelation* view) {
  if (views.empty() || views.back() != view) views.push_back(view);
}

void spread_doubt(const Store& store, StoredRelation& view) {
  for (const sql::TableRef* table : view.mentions.tables) {
    const StoredRelation* source = source_of(store, view, *table);
    if (source != nullptr && source->view != nullptr && view.columns.empty())
      mark(view.uncertain_columns, view.location);
    if (source != nullptr && source->maybe_renamed_at > view.query->viewpoint.moment) {
      mark(view.uncertain_reads, source->maybe_renamed);
    }
  }
}

}  // namespace

void apply(const Session& session, const ddl::CreateView& create) {
  StoredRelation* view = view_to_define(session, create);
  if (view == nullptr) return;
  view->view = &create;
  view->as_caller = create.as_caller || session.dialect() == Dialect::Sqlite;
  view->query =
      Body{.viewpoint = session.remember_here(), .opaque = create.query == nullptr, .text = std::string(create.text)};
  view->mentions = {};
  if (create.query == nullptr) {
    mark(view->uncertain_reads, session.where);
    session.warn_unreadable(fmt::format("cannot read the query of view `{}`", view->name));
    return describe(session, *view);
  }
  view->query->statements = {create.query};
  view->mentions = mentions_of(*create.query);
  bool sources_known = true;
  for (const sql::TableRef* table : view->mentions.tables) {
    StoredRelation* source = source_of(session.store, *view, *table);
    sources_known &= source != nullptr && source != view && (!source->query || !source->columns.empty());
    if (source != nullptr) add_dependent(source->dependent_views, view);
  }
  for (const sql::Call* call : view->mentions.calls) {
    const auto routines = session.store.routines_then(qualified(call->name), view->query->viewpoint);
    if (routines.size() == 1) add_dependent(routines[0]->dependent_views, view);
  }
  if (sources_known || view->mentions.stars.empty()) describe(session, *view);
}

void settle_views(const Session& session, const std::vector<StoredRelation*>& relations) {
  // Depth first and without recursion: a view is described after those that it reads.
  std::unordered_set<const StoredRelation*> entered;
  std::vector<std::pair<StoredRelation*, size_t>> path;
  const auto enter = [&](StoredRelation* relation) {
    if (relation != nullptr && relation->view != nullptr && entered.insert(relation).second)
      path.emplace_back(relation, 0);
  };
  for (StoredRelation* relation : relations) {
    for (enter(relation); !path.empty();) {
      auto& [view, next] = path.back();
      if (next < view->mentions.tables.size()) {
        enter(source_of(session.store, *view, *view->mentions.tables[next++]));
        continue;
      }
      describe(session, *view);
      spread_doubt(session.store, *view);
      path.pop_back();
    }
  }
}

// With no column, whether it reads the table at all.
bool view_uses(const Store& store, const StoredRelation& view, const StoredRelation& table, const Column* column) {
  const auto columns = store.columns_at(table, view.query->viewpoint.moment, false);
  const auto then = std::ranges::find(columns, column, &NamedColumn::column);
  return std::ranges::any_of(view.mentions.tables, [&](const sql::TableRef* written) {
    if (source_of(store, view, *written) != &table) return false;
    if (column == nullptr || then == columns.end()) return column == nullptr;
    const std::string_view label = written->alias.name ? written->alias.name.text : qualified(written->name).name;
    const auto covers = [&](sql::Path star) { return star.empty() || star.back().text == label; };
    const auto names = [&](sql::Path path) {
      return path.back().text == then->name && covers(path.first(path.size() - 1));
    };
    return std::ranges::any_of(view.mentions.stars, covers) || std::ranges::any_of(view.mentions.columns, names);
  });
}

}  // namespace guard::catalog
