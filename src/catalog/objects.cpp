// Dropping and renaming objects of every kind, and creating types.

#include <utility>

#include "src/base/overloaded.h"
#include "src/catalog/apply.h"

namespace guard::catalog {
namespace {

using ddl::ObjectKind;

std::string_view or_else(sql::Name name, std::string_view present) { return name ? name.text : present; }

// MySQL's lookups fall back on other databases, but a statement takes things away only from the one that it means.
QualifiedName in_its_database(const Session& session, sql::Path name) {
  return {is_mysql_family(session.dialect()) ? session.schema_for(name) : qualified(name).schema, qualified(name).name};
}

bool in_other_database(const Session& session, sql::Path name, std::string_view schema) {
  const std::string_view meant = in_its_database(session, name).schema;
  return is_mysql_family(session.dialect()) && !meant.empty() && !schema.empty() &&
         schema != session.store.temporary_schema() && !session.store.same_name(meant, schema);
}

std::vector<StoredRelation*> tables_of_trigger(const Session& session, const ddl::Object& trigger) {
  std::vector<StoredRelation*> tables;
  if (!trigger.table.empty()) {
    if (StoredRelation* table = session.find_exactly(trigger.table)) tables.push_back(table);
    return tables;
  }
  const auto [home, name] = in_its_database(session, trigger.name);
  const auto collect = [&](StoredRelation& table) {
    session.store.spend(4);
    tables.push_back(&table);
    return false;
  };
  session.store.trigger_owners.search_from(home, name, collect);
  return tables;
}

auto is_trigger(const Session& session, const ddl::Object& object) {
  return [&](const StoredTrigger& trigger) {
    return trigger.written->is_rule == (object.kind == ObjectKind::Rule) &&
           session.store.same_name(trigger.name, qualified(object.name).name);
  };
}

std::vector<StoredFunction*> routines_of(const Session& session, const ddl::Object& object) {
  auto routines = find_routines(session, in_its_database(session, object.name), object.argument_types);
  std::erase_if(routines, [&](const StoredFunction* routine) {
    return !session.is_postgres() && routine->procedure != (object.kind == ObjectKind::Procedure);
  });
  return routines;
}

void drop_routine(const Session& session, StoredFunction& routine, bool cascade) {
  Store& store = session.store;
  for (StoredRelation* view : cascade ? routine.dependent_views : std::vector<StoredRelation*>()) {
    const auto calls_it = [&](const sql::Call* call) {
      return store.routines_then(qualified(call->name), view->query->viewpoint) == std::vector{&routine};
    };
    if (view->alive() && std::ranges::any_of(view->mentions.calls, calls_it)) drop_relation(session, *view, true);
  }
  routine.dropped_dependents = cascade;
  store.drop(routine);
}

void drop_type(const Session& session, StoredType& type, bool cascade) {
  for (StoredRelation* table : cascade ? type.tables : std::vector<StoredRelation*>()) {
    if (!table->alive()) continue;
    for (const Column* column : std::vector(table->columns)) {
      if (stored(column).user_type == &type) drop_column(session, *table, stored(column), true);
    }
  }
  session.store.drop(type);
}

// Calls `action` on every relation, routine and type in the schema.
template <class Action>
void for_each_in_schema(Store& store, const std::string& schema, Action action) {
  const auto among = [&](auto& names) {
    for (auto* object : names.in_schema(schema)) {
      if (store.same_name(object->schema, schema)) action(*object);
    }
  };
  among(store.relation_names());
  among(store.routine_names());
  among(store.type_names());
}

void drop_schema(const Session& session, const std::string& schema, bool cascade) {
  if (!cascade) return;
  for_each_in_schema(session.store, schema,
                     Overloaded{[&](StoredRelation& relation) { drop_relation(session, relation, true); },
                                [&](StoredFunction& routine) { drop_routine(session, routine, true); },
                                [&](StoredType& type) { drop_type(session, type, true); }});
  session.store.schemas.erase(schema);
}

// What may not have run takes nothing away.
void maybe_drop(const Session& session, const ddl::Object& object) {
  if (object.kind == ObjectKind::Relation || object.kind == ObjectKind::View) {
    if (StoredRelation* relation = session.find(object.name)) relation->maybe_absent = true;
  }
  if (object.kind != ObjectKind::Trigger) return;
  for (StoredRelation* table : tables_of_trigger(session, object)) {
    for (StoredTrigger& trigger : table->own_triggers) trigger.maybe_absent |= is_trigger(session, object)(trigger);
  }
}

void rename_relation(const Session& session, StoredRelation& relation, const ddl::Rename& rename) {
  Store& store = session.store;
  const std::string schema(or_else(rename.schema, relation.schema));
  const std::string name(or_else(rename.name, relation.name));
  StoredRelation* occupant = store.relation_in(schema, name);
  if (occupant != nullptr && occupant != &relation) {
    if (!occupant->maybe_absent) return;
    mark_maybe_renamed(session, *occupant);
    mark(relation.uncertain_columns, session.where);
    drop_relation(session, *occupant, false);
  }
  if (!session.surely_runs(relation.name, name)) {
    mark_maybe_renamed(session, relation);
    store.note_possible_relation(ascii_lower(relation.name), session.where);
  }
  if (StoredColumn* own = relation.is_virtual ? store.column(relation, relation.name) : nullptr) own->name = name;
  // MySQL renames the foreign keys that it named after the table.
  for (ForeignKey& key : relation.foreign_keys) {
    if (is_mysql_family(session.dialect()) && key.name.starts_with(relation.name + "_ibfk_")) {
      key.name.replace(0, relation.name.size(), name);
    }
  }
  for (StoredRelation* sequence : relation.owned_sequences) {
    if (rename.schema && sequence->alive()) store.rename(*sequence, schema, std::string(sequence->name), true);
  }
  store.rename(relation, schema, name, !session.legacy_renames);
}

}  // namespace

void drop_relation(const Session& session, StoredRelation& relation, bool cascade) {
  cascade &= session.is_postgres();
  std::vector<StoredRelation*> doomed{&relation};
  while (!doomed.empty()) {
    StoredRelation& next = *doomed.back();
    doomed.pop_back();
    if (!next.alive()) continue;
    for (StoredRelation* view : next.dependent_views) {
      if (cascade && view->alive() && view_uses(session.store, *view, next, nullptr)) doomed.push_back(view);
    }
    for (const Relation* child : std::exchange(next.children, {})) {
      if (cascade || child->is_partition) doomed.push_back(&stored(child));
      detach(session.store, stored(child), next);
    }
    while (!next.parents.empty()) detach(session.store, next, stored(next.parents.back()));
    doomed.insert(doomed.end(), next.owned_sequences.begin(), next.owned_sequences.end());
    session.store.drop(next);
  }
}

void apply(const Session& session, const ddl::CreateType& create) {
  Store& store = session.store;
  const std::string_view schema = session.schema_for(create.name);
  const std::string_view name = qualified(create.name).name;
  StoredType* present = store.type_then({schema, name}, {});
  StoredType& type = present != nullptr ? *present : store.add_type(schema, name);
  if (create.form == ddl::TypeForm::Enum) type.value = {TypeKind::Text};
  if (create.form == ddl::TypeForm::Domain) type.value = type_of(store, create.base, session.here());
  if (create.form != ddl::TypeForm::Composite) return;
  type.fields = &store.add_unnamed_relation();
  for (const ddl::ColumnSpec& field : create.fields) {
    add_column(session, *type.fields, column_from(session, field, *type.fields));
  }
}

void apply(const Session& session, const ddl::Drop& drop) {
  const ddl::Object& object = drop.object;
  const std::string name(qualified(object.name).name);
  if (object.kind != ObjectKind::Index && !session.surely_alters(qualified(object.table).name, name))
    return maybe_drop(session, object);
  switch (object.kind) {
    case ObjectKind::Relation:
    case ObjectKind::View:
      if (StoredRelation* relation = session.find_exactly(object.name)) {
        if (in_other_database(session, object.name, relation->schema)) return;
        // A dump drops each name as a table and as a view, whichever it is.
        const bool is_view = relation->kind == RelationKind::View;
        if (!session.is_postgres() && is_view != (object.kind == ObjectKind::View)) return;
        if (object.kind == ObjectKind::View && !relation->query) return;
        if (drop.temporary_only && relation->schema != session.store.temporary_schema()) return;
        drop_relation(session, *relation, drop.cascade);
      }
      return;
    case ObjectKind::Index:
      if (StoredRelation* table = owner_of_index(session, object)) {
        drop_constraint(session, *table, {{name}, ddl::ConstraintKind::Key});
      }
      return;
    case ObjectKind::Schema:
      return drop_schema(session, name, drop.cascade);
    case ObjectKind::Type:
      if (StoredType* type = session.store.type_then(qualified(object.name), session.here())) {
        drop_type(session, *type, drop.cascade);
      }
      return;
    case ObjectKind::Function:
    case ObjectKind::Procedure:
      for (StoredFunction* routine : routines_of(session, object)) drop_routine(session, *routine, drop.cascade);
      return;
    case ObjectKind::Trigger:
    case ObjectKind::Rule:
      for (StoredRelation* table : tables_of_trigger(session, object)) {
        std::erase_if(table->own_triggers, is_trigger(session, object));
      }
      return;
    case ObjectKind::Extension:
      session.store.extensions.erase(name);
      return;
  }
}

void apply(const Session& session, const ddl::Rename& rename) {
  Store& store = session.store;
  const ddl::Object& object = rename.object;
  const auto move = [&](auto& named) {
    store.rename(named, std::string(or_else(rename.schema, named.schema)),
                 std::string(or_else(rename.name, named.name)));
  };
  switch (object.kind) {
    case ObjectKind::Relation:
    case ObjectKind::View:
      if (StoredRelation* relation = session.find(object.name)) return rename_relation(session, *relation, rename);
      [[fallthrough]];  // PostgreSQL's ALTER TABLE also renames an index.
    case ObjectKind::Index:
      if (StoredRelation* table = rename.name ? owner_of_index(session, object) : nullptr) {
        rename_constraint(session, *table, {object.name.back(), rename.name});
      } else if (store.may_have_created(qualified(object.name).name) && rename.name) {
        store.note_possible_relation(ascii_lower(rename.name.text), session.where);
      }
      return;
    case ObjectKind::Schema:
      store.schemas.emplace(rename.name.text);
      return for_each_in_schema(
          store, std::string(qualified(object.name).name),
          Overloaded{[&](StoredRelation& it) { store.rename(it, rename.name.text, std::string(it.name), true); },
                     [&](auto& it) { store.rename(it, rename.name.text, std::string(it.name)); }});
    case ObjectKind::Type:
      if (StoredType* type = store.type_then(qualified(object.name), session.here())) move(*type);
      return;
    case ObjectKind::Function:
    case ObjectKind::Procedure:
      for (StoredFunction* routine : routines_of(session, object)) move(*routine);
      return;
    case ObjectKind::Trigger:
    case ObjectKind::Rule:
      for (StoredRelation* table : tables_of_trigger(session, object)) {
        for (StoredTrigger& trigger : table->own_triggers) {
          if (is_trigger(session, object)(trigger)) trigger.name = rename.name.text;
        }
        store.trigger_owners.note(rename.name.text, *table);
      }
      return;
    case ObjectKind::Extension:
      if (const auto found = store.extensions.find(qualified(object.name).name); found != store.extensions.end()) {
        found->second.value = or_else(rename.schema, found->second.value);
      }
      return;
  }
}

}  // namespace guard::catalog
