#include <utility>

#include "src/catalog/ambiguity.h"
#include "src/catalog/apply.h"

namespace guard::catalog {
namespace {

void add_to_signature(const sql::TypeName& type, std::string& signature) {
  signature.append(qualified(type.path).name).append(type.array ? "[]" : "").append(1, '\0');
}

// The function in force takes the place of an earlier one with this. MySQL has no overloads.
std::string signature_of(const Session& session, const ddl::CreateFunction& create) {
  if (!session.is_postgres()) return create.procedure ? "procedure" : "function";
  std::string signature;
  for (const ddl::Parameter& parameter : create.parameters) {
    if (parameter.mode != ddl::ParameterMode::Out) add_to_signature(parameter.type, signature);
  }
  return signature;
}

void count_arguments(Function& function, sql::List<ddl::Parameter> parameters) {
  function.required_arguments = function.most_arguments = 0;
  for (const ddl::Parameter& parameter : parameters) {
    if (parameter.name) function.body.variables.emplace_back(parameter.name.text);
    if (parameter.mode == ddl::ParameterMode::Out) continue;
    if (!parameter.has_default) ++function.required_arguments;
    const bool variadic = parameter.mode == ddl::ParameterMode::Variadic;
    function.most_arguments = variadic ? std::numeric_limits<size_t>::max() : function.most_arguments + 1;
  }
}

Viewpoint viewpoint_of_body(const Session& session, const StoredFunction& routine) {
  if (routine.written->bound_at_creation) return routine.defined;
  if (is_mysql_family(session.dialect())) return {latest, {routine.schema}};
  return {latest, {routine.written->search_path.begin(), routine.written->search_path.end()}};
}

}  // namespace

Body body_of(const ddl::Code& code, Viewpoint viewpoint) {
  return {.statements = {code.statements.begin(), code.statements.end()},
          .variables = {code.variables.begin(), code.variables.end()},
          .assigned_columns = {code.assigned_columns.begin(), code.assigned_columns.end()},
          .viewpoint = std::move(viewpoint),
          .opaque = code.opaque,
          .text = std::string(code.text)};
}

void append(const Store& store, Body& body, const Body& more) {
  store.spend(more.text.size() / 8 + 4 * more.statements.size() + 32 * more.variables.size());
  body.statements.insert(body.statements.end(), more.statements.begin(), more.statements.end());
  body.variables.insert(body.variables.end(), more.variables.begin(), more.variables.end());
  body.assigned_columns.insert(body.assigned_columns.end(), more.assigned_columns.begin(), more.assigned_columns.end());
  body.opaque |= more.opaque;
  body.text += more.text;
}

std::vector<StoredFunction*> find_routines(const Session& session, QualifiedName name,
                                           std::optional<sql::List<sql::TypeName>> argument_types) {
  auto routines = session.store.routines_then(name, session.here());
  if (!argument_types) return routines;
  std::string signature;
  for (const sql::TypeName& type : *argument_types) add_to_signature(type, signature);
  std::erase_if(routines, [&](const auto* routine) { return routine->written && routine->signature != signature; });
  return routines;
}

void apply(const Session& session, const ddl::CreateFunction& create) {
  const std::string_view schema = session.schema_for(create.name);
  const std::string_view name = qualified(create.name).name;
  auto signature = signature_of(session, create);
  StoredFunction* routine = session.store.routine_in(schema, name, signature);
  if (routine != nullptr && create.if_exists == ddl::IfExists::Skip) return;
  // Unless it surely takes the old one's place, either body may run.
  const bool replaces = create.if_exists == ddl::IfExists::Replace && session.surely_runs(name);
  Body rival = routine != nullptr && !replaces ? routine->body : Body();
  // Only the procedures that the last definition calls are followed.
  rival.opaque |= routine != nullptr && !replaces && !routine->written->code.procedures.empty();
  if (routine == nullptr) {
    routine = &session.store.add_routine(schema, name, std::move(signature));
    routine->other_schemas = other_homes(session, create.name);
  }

  routine->location = session.where;
  routine->script = session.script;
  routine->written = &create;
  routine->defined = session.remember_here();
  routine->procedure = create.procedure;
  routine->returns_set = create.returns_set;
  routine->aggregate = create.aggregate;
  routine->sql_language = create.sql_language;
  routine->as_caller = create.as_caller;
  routine->body = body_of(create.code, viewpoint_of_body(session, *routine));
  append(session.store, routine->body, rival);
  count_arguments(*routine, create.parameters);
  type_function(session.store, *routine);
}

void type_function(const Store& store, StoredFunction& function) {
  const ddl::CreateFunction& create = *function.written;
  const auto row_type = [&](const sql::TypeName& type) -> const Relation* {
    const auto [schema, name] = qualified(type.path);
    if (store.dialect() != Dialect::Postgres || type.array || name.empty()) return nullptr;
    return schema == "pg_catalog" ? nullptr : store.find_relation(schema, name, function.defined);
  };
  function.returns = type_of(store, create.returns, function.defined);
  function.result_relation = function.returns.kind == TypeKind::Any ? row_type(create.returns) : nullptr;
  function.result_columns.clear();
  function.row_argument = nullptr;
  bool first_input = true;
  for (const ddl::Parameter& parameter : create.parameters) {
    if (parameter.mode != ddl::ParameterMode::Out && std::exchange(first_input, false)) {
      function.row_argument = row_type(parameter.type);
    }
    if (parameter.mode != ddl::ParameterMode::Out && parameter.mode != ddl::ParameterMode::InOut) continue;
    const std::string place = std::to_string(function.result_columns.size() + 1);
    function.result_columns.push_back({.name = parameter.name ? std::string(parameter.name.text) : "column" + place,
                                       .location = function.location,
                                       .type = type_of(store, parameter.type, function.defined)});
    if (create.returns.path.empty()) {
      function.returns = function.result_columns.size() == 1 ? function.result_columns[0].type : ValueType();
    }
  }
  const StoredType* composite = store.type_then(qualified(create.returns.path), function.defined);
  if (composite != nullptr && composite->fields != nullptr && !create.returns.array) {
    function.result_columns.clear();
    for (const Column* field : composite->fields->columns) function.result_columns.push_back(*field);
  }
}

void apply(const Session& session, const ddl::AlterFunction& alter) {
  for (StoredFunction* routine : find_routines(session, qualified(alter.name), alter.argument_types)) {
    routine->as_caller = alter.as_caller.value_or(routine->as_caller);
    if (alter.search_path && routine->body.viewpoint.moment == latest) {
      routine->body.viewpoint.search_path.assign(alter.search_path->begin(), alter.search_path->end());
    }
  }
}

void add_trigger(const Session& session, StoredRelation& table, const ddl::CreateTrigger& create) {
  const auto is_rival = [&](const StoredTrigger& trigger) {
    return trigger.written->is_rule == create.is_rule && session.store.same_name(trigger.name, create.name.text);
  };
  if (create.if_exists == ddl::IfExists::Replace && session.surely_runs(create.name.text)) {
    std::erase_if(table.own_triggers, is_rival);
  }
  const auto function_from = [&](const Viewpoint& viewpoint) {
    return session.store.routines_then(qualified(create.function), viewpoint);
  };
  session.store.spend(16 + table.own_triggers.size() / 2);
  for (const StoredTrigger& trigger : table.own_triggers) {
    if (trigger.written == &create && function_from(trigger.viewpoint) == function_from(session.here())) return;
    if (create.if_exists == ddl::IfExists::Skip && is_rival(trigger) && !trigger.maybe_absent) return;
  }
  session.store.spend(sizeof(Trigger));
  // Otherwise a second of one name stays too: either may be the one in force.
  table.own_triggers.push_back({std::string(create.name.text), session.where, &create, session.remember_here()});
  session.store.trigger_owners.note(create.name.text, table);
}

void apply(const Session& session, const ddl::CreateTrigger& create) {
  if (StoredRelation* table = session.find(create.table)) add_trigger(session, *table, create);
}

}  // namespace guard::catalog
