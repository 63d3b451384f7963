#include <unordered_set>

#include "src/catalog/apply.h"
#include "src/catalog/words.h"

namespace guard::catalog {
namespace {

// SELECT qualifier.a, qualifier.b
template <class Names>
const sql::Query* select_columns(sql::Arena& arena, std::string_view qualifier, const Names& names) {
  std::vector<sql::Output> outputs;
  for (const auto& name : names) {
    const sql::Path path = arena.list({sql::Name{qualifier}, sql::Name{arena.text(name)}});
    outputs.push_back({arena.make(sql::Expr{.node = sql::ColumnRef{path.subspan(qualifier.empty() ? 1 : 0)}})});
  }
  return arena.make(sql::Query{.body = sql::Select{.outputs = arena.list(outputs)}});
}

// Nothing unless all are found.
std::vector<const Column*> find_all(const Store& store, std::span<const NamedColumn> columns,
                                    sql::List<sql::Name> names) {
  std::vector<const Column*> found;
  for (const sql::Name& name : names) found.push_back(store.column(columns, name.text));
  if (std::ranges::count(found, nullptr) > 0) found.clear();
  return found;
}

std::vector<const Column*> same_columns(const Store& store, std::span<const Column* const> columns,
                                        const Relation& in) {
  std::vector<const Column*> found;
  for (const Column* column : columns) {
    if (const Column* same = store.column(in, column->name)) found.push_back(same);
  }
  return found;
}

bool has_partitions(const Relation& table) { return std::ranges::any_of(table.children, &Relation::is_partition); }

// PostgreSQL lets a sequence be read as a table of one row.
void add_sequence_columns(const Session& session, StoredRelation& sequence) {
  for (const std::string_view name : {"last_value", "log_cnt", "is_called"}) {
    const bool flag = name == "is_called";
    StoredColumn* column = add_column(session, sequence,
                                      {{.name = std::string(name),
                                        .location = sequence.location,
                                        .declared_type = flag ? "boolean" : "bigint",
                                        .type = {flag ? TypeKind::Boolean : TypeKind::Integer},
                                        .not_null = true}});
    if (column != nullptr) column->added = 0;
  }
}

void link_columns(Store& store, StoredRelation& table) {
  for (const Column* listed : table.columns) {
    StoredColumn& column = stored(listed);
    if (const Relation* sequence = column.default_sequence)
      column.sequence = store.keep({sequence->schema, sequence->name});
    if (column.generated == nullptr || column.generated->opaque) continue;
    std::vector<std::string> sources = column.generation()->sources;
    // SQLite takes a quoted name that is no column for a string.
    std::erase_if(sources,
                  [&](const auto& name) { return !table.uncertain_columns && store.column(table, name) == nullptr; });
    column.generated = store.make_generation({{.statements = {select_columns(store.arena(), "", sources)},
                                               .opaque = static_cast<bool>(table.maybe_renamed)}});
  }
}

void link_foreign_key(const Store& store, const StoredForeignKey& written) {
  const QualifiedName name = qualified(written.written->parent);
  const bool postgres = store.dialect() == Dialect::Postgres;
  StoredRelation* parent =
      postgres ? store.relation_then(name, written.viewpoint) : store.relation_by_following(name, written.viewpoint);
  if (postgres && parent == nullptr && name.schema.empty()) parent = store.only_relation_named(name.name);
  if (parent == nullptr || !parent->alive()) return;

  ForeignKey key = written;
  const auto names = written.written->parent_columns;
  if (!names.empty()) {
    key.parent_columns = find_all(store, store.columns_by_following(*parent, written.viewpoint.moment), names);
  } else if (const auto primary = std::ranges::find_if(parent->keys, &Key::primary); primary != parent->keys.end()) {
    key.parent_columns = primary->columns;
  }
  // PostgreSQL drops the key with them.
  if (postgres && key.parent_columns.empty() && !names.empty() && !parent->uncertain_columns) return;
  // Where they cannot be told, changing any may set it off.
  if (key.parent_columns.empty()) key.parent_columns = parent->columns;
  if (key.child_columns.size() != written.written->columns.size()) key.child_columns = key.child->columns;
  parent->referenced_by.push_back(std::move(key));
}

void take_procedures(const Store& store, const ddl::Code& code, Body& body) {
  std::vector<sql::Path> pending(code.procedures.begin(), code.procedures.end());
  std::unordered_set<const StoredFunction*> taken;
  while (!pending.empty()) {
    auto procedures = store.routines_then(qualified(pending.back()), body.viewpoint);
    pending.pop_back();
    std::erase_if(procedures, [](const auto* routine) { return routine->written && !routine->procedure; });
    body.opaque |= procedures.empty();
    for (const StoredFunction* procedure : procedures) {
      if (!taken.insert(procedure).second) continue;
      append(store, body, procedure->body);
      // Its names would be looked up in the wrong database.
      body.opaque |= procedure->body.viewpoint.search_path != body.viewpoint.search_path;
      if (procedure->written == nullptr) continue;
      // What it hands back may land in a field of NEW.
      body.opaque |= std::ranges::any_of(procedure->written->parameters, [](const ddl::Parameter& parameter) {
        return parameter.mode == ddl::ParameterMode::Out || parameter.mode == ddl::ParameterMode::InOut;
      });
      const auto further = procedure->written->code.procedures;
      pending.insert(pending.end(), further.begin(), further.end());
    }
  }
}

// The trigger functions that PostgreSQL and its contrib modules bring. Their arguments name columns.
std::optional<Body> builtin_trigger(Store& store, const ddl::CreateTrigger& create) {
  const std::string_view name = qualified(create.function).name;
  const auto arguments = create.arguments;
  if (name == "suppress_redundant_updates_trigger") return Body();
  if (is_one_of(name, {"moddatetime", "insert_username"}) && arguments.size() == 1) {
    return Body{.assigned_columns = {std::string(arguments[0])}};
  }
  if (is_one_of(name, {"tsvector_update_trigger", "tsvector_update_trigger_column"}) && arguments.size() > 2) {
    const auto sources = arguments.subspan(name == "tsvector_update_trigger" ? 2 : 1);
    return Body{.statements = {select_columns(store.arena(), "new", sources)},
                .assigned_columns = {std::string(arguments[0])}};
  }
  return std::nullopt;
}

// False where the trigger was dropped with its function.
bool take_function(Store& store, const StoredTrigger& written, Trigger& trigger) {
  const QualifiedName name = qualified(written.written->function);
  const auto pick = [&](const Viewpoint& viewpoint) {
    auto routines = store.routines_then(name, viewpoint);
    std::erase_if(routines, [](const auto* routine) { return routine->procedure || routine->required_arguments > 0; });
    return routines;
  };
  auto functions = pick(written.viewpoint);
  if (functions.size() == 1 && functions[0]->dropped) {
    if (functions[0]->dropped_dependents) return false;
    functions.clear();
  }
  // A function that could not be read may have replaced it since.
  for (StoredFunction* later : pick({latest, written.viewpoint.search_path})) {
    if (functions.empty() || later->written == nullptr) functions.push_back(later);
  }
  if (functions.empty()) {
    trigger.body = builtin_trigger(store, *written.written).value_or(Body{.opaque = true});
    trigger.as_caller = true;
    return true;
  }
  trigger.body = {.viewpoint = functions[0]->body.viewpoint};
  trigger.as_caller = functions[0]->as_caller;
  for (const StoredFunction* function : functions) append(store, trigger.body, function->body);
  return true;
}

void link_trigger(Store& store, StoredRelation& table, const StoredTrigger& written) {
  const ddl::CreateTrigger& create = *written.written;
  const auto columns_then = store.columns_by_following(table, written.viewpoint.moment);
  Trigger trigger{.name = written.name,
                  .location = written.location,
                  .on_insert = create.on_insert,
                  .on_update = create.on_update,
                  .on_delete = create.on_delete,
                  .instead = create.instead,
                  .update_columns = find_all(store, columns_then, create.update_columns)};
  for (const sql::Name& name : create.transition_tables) trigger.transition_tables.emplace_back(name.text);
  const bool mysql = is_mysql_family(store.dialect());
  Body own = body_of(create.code, mysql ? Viewpoint{latest, {table.schema}} : written.viewpoint);
  take_procedures(store, create.code, own);
  own.opaque |= !mysql && table.maybe_renamed_at > written.viewpoint.moment && !own.statements.empty();

  std::vector<Trigger> linked;
  if (create.function.empty()) {
    trigger.body = std::move(own);
    trigger.as_caller = store.dialect() == Dialect::Sqlite;
  } else if (!take_function(store, written, trigger)) {
    return;
  } else if (own.statements.empty() ||
             std::ranges::all_of(columns_then, [](NamedColumn then) { return then.name == then.column->name; })) {
    append(store, trigger.body, own);
  } else {
    // The WHEN condition follows a renamed column and the function does not, so each needs its own viewpoint.
    linked.push_back(trigger);
    linked.back().body = std::move(own);
  }
  linked.push_back(std::move(trigger));
  table.triggers.insert(table.triggers.end(), linked.begin(), linked.end());
  if (!create.for_each_row || create.is_rule || !has_partitions(table)) return;
  for (StoredRelation* member : family_of(store, table)) {
    for (Trigger copy : member != &table && member->is_partition ? linked : std::vector<Trigger>()) {
      store.spend((sizeof copy + copy.body.text.size()) / 8);
      copy.update_columns = same_columns(store, copy.update_columns, *member);
      member->triggers.push_back(std::move(copy));
    }
  }
}

void hand_down_to_partitions(const Store& store, StoredRelation& root) {
  for (StoredRelation* member : family_of(store, root)) {
    if (!member->is_partition) continue;
    const Relation& parent = *member->parents.front();
    for (Key key : parent.keys) {
      key.columns = same_columns(store, key.columns, *member);
      const auto is_same = [&](const Key& own) { return own.columns == key.columns && own.primary == key.primary; };
      if (std::ranges::none_of(member->keys, is_same)) member->keys.push_back(std::move(key));
    }
    for (ForeignKey key : parent.referenced_by) {
      store.spend(sizeof key / 4);
      key.parent_columns = same_columns(store, key.parent_columns, *member);
      member->referenced_by.push_back(std::move(key));
    }
    mark(member->uncertain_writes, parent.uncertain_writes);
  }
}

}  // namespace

void link(const Session& session) {
  Store& store = session.store;
  const auto relations = store.live_relations();
  for (StoredRelation* relation : relations) {
    relation->keys = std::move(relation->own_keys);
    link_columns(store, *relation);
    if (relation->kind == RelationKind::Sequence && session.is_postgres()) add_sequence_columns(session, *relation);
    if (relation->is_virtual) link_virtual_table(store, *relation);
  }
  for (StoredFunction& routine : store.all_routines()) {
    if (routine.written == nullptr || routine.dropped || routine.procedure) continue;
    type_function(store, routine);
    take_procedures(store, routine.written->code, routine.body);
  }
  settle_views(session, relations);
  for (StoredRelation* relation : relations) {
    for (const StoredForeignKey& key : relation->foreign_keys) link_foreign_key(store, key);
    for (const StoredTrigger& trigger : relation->own_triggers) link_trigger(store, *relation, trigger);
  }
  for (StoredRelation* relation : relations) {
    if (!relation->is_partition && has_partitions(*relation)) hand_down_to_partitions(store, *relation);
  }
  for (StoredRelation* relation : relations) {
    relation->column_keys.reserve(relation->columns.size());
    for (const Column* column : relation->columns)
      relation->column_keys.push_back(name_key(store.dialect(), column->name));
  }
  store.finish();
}

}  // namespace guard::catalog
