#include "src/catalog/conditions.h"

#include "src/catalog/session.h"

namespace guard::catalog {
namespace {

using Answer = Answers::Answer;
using ddl::Lookup;
using ddl::Sought;

uint8_t kind_bit(RelationKind kind) {
  switch (kind) {
    case RelationKind::Table:
      return Lookup::tables;
    case RelationKind::View:
      return Lookup::views;
    case RelationKind::MaterializedView:
      return Lookup::materialized_views;
    case RelationKind::Sequence:
      return Lookup::sequences;
  }
  return 0;
}

std::vector<StoredRelation*> relations_sought(const Session& session, const Lookup& lookup) {
  Store& store = session.store;
  std::vector<StoredRelation*> relations;
  if (lookup.relation.empty()) {
    relations = store.live_relations();
    std::erase_if(relations, [&](const auto* it) {
      return !lookup.schema.empty() && !it->schema.empty() && it->schema != lookup.schema;
    });
  } else if (lookup.schema.empty() && !lookup.on_path) {
    relations = store.relations_named(lookup.relation);
  } else if (StoredRelation* relation = store.relation_then({lookup.schema, lookup.relation}, session.here())) {
    relations = {relation};
  }
  return relations;
}

Answer answer_in(const Store& store, const StoredRelation& relation, const Lookup& lookup) {
  const auto has = [&](const auto& parts) {
    return std::ranges::any_of(parts, [&](const auto& part) { return store.same_name(part.name, lookup.name); });
  };
  const bool surely_there = !relation.maybe_absent && !relation.maybe_renamed;
  if ((kind_bit(relation.kind) & lookup.kinds) == 0) return {false, surely_there};
  if (lookup.sought == Sought::Relation) return {true, surely_there};
  if (lookup.sought == Sought::Trigger) return {has(relation.own_triggers)};
  if (lookup.sought == Sought::Constraint) return {has(relation.own_keys) || has(relation.foreign_keys)};
  const StoredColumn* column = store.column(relation, lookup.name);
  // A view's columns are not settled until the end.
  const bool known = surely_there && !relation.uncertain_columns && !relation.query;
  return {column != nullptr, known && (column == nullptr || !column->maybe_absent)};
}

Answer answer_among_relations(const Session& session, const Lookup& lookup) {
  const auto relations = relations_sought(session, lookup);
  Answer among{false,
               !relations.empty() && !lookup.relation.empty() && !session.store.may_have_created(lookup.relation)};
  for (const StoredRelation* relation : relations) {
    const Answer answer = answer_in(session.store, *relation, lookup);
    if (answer.found && answer.sure) return answer;
    among = {among.found || answer.found, among.sure && answer.sure};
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
      return {store.type_then({lookup.schema, lookup.name}, session.here()) != nullptr};
    case Sought::Routine:
      return {!store.routines_then({lookup.schema, lookup.name}, session.here()).empty()};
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

std::optional<bool> Answers::holds(const ddl::Condition* condition,
                                   std::initializer_list<std::string_view> own_names) const {
  if (condition == nullptr) return true;
  switch (condition->form) {
    case ddl::Condition::Form::Unknown:
      break;
    case ddl::Condition::Form::Attempt:
      return true;
    case ddl::Condition::Form::Found: {
      const auto answer = answers_.find(condition->lookup);
      const auto is_sought = [&](std::string_view name) {
        return equal_ignoring_ascii_case(name, condition->lookup->name);
      };
      if (answer == answers_.end() || (!answer->second.sure && std::ranges::none_of(own_names, is_sought))) break;
      return answer->second.found;
    }
    case ddl::Condition::Form::Not:
      if (const auto inner = holds(condition->first, own_names)) return !*inner;
      break;
    case ddl::Condition::Form::Both: {
      const auto first = holds(condition->first, own_names);
      const auto second = holds(condition->second, own_names);
      if (first == false || second == false) return false;
      if (first && second) return true;
      break;
    }
  }
  return std::nullopt;
}

}  // namespace guard::catalog
