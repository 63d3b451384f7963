#include "src/catalog/conditions.h"

#include "src/catalog/session.h"

namespace guard::catalog {
namespace {

using Answer = Answers::Answer;
using ddl::Lookup;
using ddl::Sought;

uint8_t kind_bit(const StoredRelation& relation) {
  switch (relation.kind) {
    case RelationKind::Table:
      return relation.partitioned ? Lookup::partitioned_tables : Lookup::plain_tables;
    case RelationKind::View:
      return Lookup::views;
    case RelationKind::MaterializedView:
      return Lookup::materialized_views;
    case RelationKind::Sequence:
      return Lookup::sequences;
  }
  return 0;
}

std::string_view schema_sought(const Session& session, const Lookup& lookup) {
  const bool current = lookup.schema.empty() && lookup.unqualified == ddl::Unqualified::CurrentSchema;
  return current && session.is_postgres() ? session.schema_for({}) : lookup.schema;
}

std::vector<StoredRelation*> relations_sought(const Session& session, const Lookup& lookup) {
  Store& store = session.store;
  const std::string_view schema = schema_sought(session, lookup);
  if (schema.empty() && lookup.unqualified == ddl::Unqualified::AnySchema)
    return store.relations_named(lookup.relation);
  StoredRelation* relation = store.relation_then({schema, lookup.relation}, session.here());
  return relation != nullptr ? std::vector{relation} : std::vector<StoredRelation*>();
}

Answer answer_in(const Store& store, const StoredRelation& relation, const Lookup& lookup) {
  const auto has = [&](const auto& parts) {
    return std::ranges::any_of(parts, [&](const auto& part) { return store.same_name(part.name, lookup.name); });
  };
  // Which catalogs list a temporary table differs from engine to engine.
  const bool surely_there =
      !relation.maybe_absent && !relation.maybe_renamed && relation.schema != store.temporary_schema();
  if ((kind_bit(relation) & lookup.kinds) == 0) return {false, surely_there};
  if (lookup.sought == Sought::Relation) return {true, surely_there};
  if (lookup.sought == Sought::Trigger) return {has(relation.own_triggers)};
  if (lookup.sought == Sought::Constraint) return {has(relation.own_keys) || has(relation.foreign_keys)};
  const StoredColumn* column = store.column(relation, lookup.name);
  // A view's columns are not settled until the end.
  const bool known = surely_there && !relation.uncertain_columns && !relation.query;
  return {column != nullptr, known && (column == nullptr || !column->maybe_absent)};
}

// For a question that names no relation. Two are enough to tell that there are several.
std::vector<StoredRelation*> relations_with(const Session& session, const Lookup& lookup) {
  Store& store = session.store;
  const std::string_view schema = schema_sought(session, lookup);
  std::vector<StoredRelation*> relations;
  const auto collect = [&](StoredRelation& relation) {
    const bool in_schema = schema.empty() || relation.schema.empty() || relation.schema == schema;
    if (in_schema && answer_in(store, relation, lookup).found && std::ranges::count(relations, &relation) == 0)
      relations.push_back(&relation);
    return relations.size() > 1;
  };
  if (lookup.sought == Sought::Trigger) {
    store.trigger_owners.search_from(schema, lookup.name, collect);
  } else if (lookup.sought == Sought::Constraint) {
    store.key_owners.search_from(schema, lookup.name, collect);
    store.foreign_key_owners.search_from(schema, lookup.name, collect);
  } else {
    for (StoredRelation* relation : store.live_relations()) {
      if (collect(*relation)) break;
    }
  }
  return relations;
}

Answer answer_among_relations(const Session& session, const Lookup& lookup) {
  const auto relations = lookup.relation.empty() ? relations_with(session, lookup) : relations_sought(session, lookup);
  Answer among{false,
               !relations.empty() && !lookup.relation.empty() && !session.store.may_have_created(lookup.relation)};
  session.store.spend(16 * relations.size());
  bool surely_found = false;
  for (const StoredRelation* relation : relations) {
    const Answer answer = answer_in(session.store, *relation, lookup);
    surely_found |= answer.found && answer.sure;
    among = {among.found || answer.found, surely_found || (among.sure && answer.sure),
             among.several || (among.found && answer.found)};
  }
  return among;
}

Answer answer_to(const Session& session, const Lookup& lookup) {
  const Store& store = session.store;
  switch (lookup.sought) {
    case Sought::Schema:
      return {store.schemas.contains(lookup.name)};
    case Sought::Extension:
      return {store.has_extension(lookup.name)};
    case Sought::Type:
      return {store.type_then({schema_sought(session, lookup), lookup.name}, session.here()) != nullptr};
    case Sought::Routine:
      return {!store.routines_then({schema_sought(session, lookup), lookup.name}, session.here()).empty()};
    case Sought::Relation:
    case Sought::Column:
    case Sought::Constraint:
    case Sought::Trigger:
      return answer_among_relations(session, lookup);
  }
  return {};
}

}  // namespace

void Answers::ask(const Session& session, const Lookup& lookup) { answers_[&lookup] = answer_to(session, lookup); }

bool Answers::Own::includes(const Lookup& lookup) const {
  const bool elsewhere =
      !table.empty() && !lookup.relation.empty() && !equal_ignoring_ascii_case(table, lookup.relation);
  return !elsewhere && std::ranges::any_of(
                           names, [&](std::string_view name) { return equal_ignoring_ascii_case(name, lookup.name); });
}

std::optional<bool> Answers::holds(const ddl::Condition* condition, const Own& own) const {
  if (condition == nullptr) return true;
  switch (condition->form) {
    case ddl::Condition::Form::Unknown:
      break;
    case ddl::Condition::Form::Attempt:
      return true;
    case ddl::Condition::Form::Found:
    case ddl::Condition::Form::FoundOnce: {
      const auto answer = answers_.find(condition->lookup);
      if (answer == answers_.end() || (!answer->second.sure && !own.includes(*condition->lookup))) break;
      if (answer->second.several && condition->form == ddl::Condition::Form::FoundOnce) break;
      return answer->second.found;
    }
    case ddl::Condition::Form::Not:
      if (const auto inner = holds(condition->first, own)) return !*inner;
      break;
    case ddl::Condition::Form::Both: {
      const auto first = holds(condition->first, own);
      const auto second = holds(condition->second, own);
      if (first == false || second == false) return false;
      if (first && second) return true;
      break;
    }
  }
  return std::nullopt;
}

}  // namespace guard::catalog
