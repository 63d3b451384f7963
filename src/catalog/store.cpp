#include "src/catalog/store.h"

#include <unordered_set>
#include <utility>

namespace guard::catalog {

Store::Store(Dialect dialect) : dialect_(dialect) {
  search_path_ = script_path_ = {dialect == Dialect::Postgres ? "public" : dialect == Dialect::Sqlite ? "main" : ""};
  schemas.insert(script_path_.front());
}

bool Store::same_name(std::string_view a, std::string_view b) const {
  spend(1);
  return same_name_uncounted(a, b);
}

std::string Store::normal_name(std::string_view name) const {
  return dialect_ == Dialect::Postgres ? std::string(name) : ascii_lower(name);
}

std::span<const std::string> Store::path_of(const Viewpoint& viewpoint) const {
  if (!viewpoint.search_path.empty()) return viewpoint.search_path;
  return viewpoint.moment == latest ? search_path_ : script_path_;
}

// With no schema, any will do. An exact spelling is preferred.
template <class Namesakes>
auto* Store::binding_in(const Namesakes& namesakes, std::optional<std::string_view> schema, std::string_view name,
                        Moment moment, bool or_later) const {
  decltype(namesakes.anywhere.last_ended()) found = nullptr;
  spend(1);
  for (decltype(found) binding : namesakes.in(schema).lasting_past(moment)) {
    if (!same_name(binding->name, name) || (schema && !same_name(binding->schema, *schema))) continue;
    if (binding->from > moment && !or_later) continue;
    if (binding->name == name || dialect_ == Dialect::Sqlite) return binding;
    if (found == nullptr) found = binding;
  }
  return found;
}

template <class T>
const typename Names<T>::Binding* Store::binding(const Names<T>& names, QualifiedName name,
                                                 const Viewpoint& viewpoint) const {
  const auto& namesakes = names.of(name.name);
  if (namesakes.anywhere.empty()) return nullptr;
  const bool mysql = is_mysql_family(dialect_);
  // Failing all else, SQL that stands before what it names means the first thing to have that name.
  for (const bool or_later : {false, true}) {
    const auto in = [&](std::optional<std::string_view> schema) {
      return binding_in(namesakes, schema, name.name, viewpoint.moment, or_later);
    };
    if (!name.schema.empty()) {
      if (const auto* found = in(name.schema)) return found;
      // The files may qualify a name with a database that they never USE.
      if (const auto* found = mysql && !viewpoint.search_path.empty() ? in("") : nullptr) return found;
      continue;
    }
    if (const auto* found = or_later ? nullptr : in(temporary_schema())) return found;
    for (const std::string& schema : path_of(viewpoint)) {
      if (const auto* found = in(schema)) return found;
    }
    if (const auto* found = mysql ? in(default_schema()) : nullptr) return found;
    if (const auto* found = mysql ? in(std::nullopt) : nullptr) return found;
  }
  return nullptr;
}

StoredRelation* Store::relation_in(std::string_view schema, std::string_view name, Moment moment) const {
  const auto* found = binding_in(relation_names_.of(name), schema, name, moment, false);
  return found != nullptr ? found->object : nullptr;
}

std::vector<StoredRelation*> Store::relations_named(std::string_view name) const {
  std::vector<StoredRelation*> relations = relation_names_.holders(name);
  std::erase_if(relations, [&](const StoredRelation* relation) { return !same_name(relation->name, name); });
  return relations;
}

StoredRelation* Store::only_relation_named(std::string_view name) const {
  StoredRelation* only = nullptr;
  for (const auto* binding : relation_names_.of(name).anywhere.lasting_past(latest)) {
    if (same_name(binding->name, name) && std::exchange(only, binding->object) != nullptr) return nullptr;
  }
  return only;
}

StoredRelation* Store::relation_then(QualifiedName name, const Viewpoint& viewpoint) const {
  if (const auto* found = binding(relation_names_, name, viewpoint)) return found->object;
  if (name.schema.empty() || default_paths.possible().empty()) return nullptr;
  const auto elsewhere = relation_names_.maybe_in(name.schema, name.name);
  return elsewhere.empty() ? nullptr : elsewhere.front();
}

StoredRelation* Store::relation_by_following(QualifiedName name, const Viewpoint& viewpoint) const {
  const auto* step = binding(relation_names_, name, viewpoint);
  const Names<StoredRelation>::Binding* renamed = nullptr;
  while (step != nullptr && step->until != latest) {
    const auto holder = [&, moment = step->until](std::string_view schema, std::string_view held, bool or_later) {
      return binding_in(relation_names_.of(held), schema, held, moment, or_later);
    };
    if (!step->next_name.empty()) {
      renamed = step;
      step = holder(renamed->next_schema, renamed->next_name, false);
    } else if (const auto* next = holder(step->schema, step->name, true); next != nullptr || renamed == nullptr) {
      step = next;
    } else {
      // Renamed aside, replaced, and dropped: a rebuild for an engine that did not rewrite references.
      step = holder(renamed->schema, renamed->name, false);
      if (step != nullptr && step->object->created < renamed->until) return nullptr;
      renamed = nullptr;
    }
  }
  return step != nullptr ? step->object : nullptr;
}

const Relation* Store::find_relation(std::string_view schema, std::string_view name, const Viewpoint& viewpoint) const {
  if (dialect_ == Dialect::Sqlite) return relation_by_following({schema, name}, viewpoint);
  if (viewpoint.moment == latest) return relation_then({schema, name}, viewpoint);
  if (dialect_ == Dialect::Postgres) {
    const StoredRelation* bound = relation_then({schema, name}, viewpoint);
    if (bound == nullptr || bound->alive()) return bound;
  }
  return relation_then({schema, name}, {latest, viewpoint.search_path});
}

std::vector<StoredFunction*> Store::routines_then(QualifiedName name, const Viewpoint& viewpoint) const {
  const auto& namesakes = routine_names_.of(name.name);
  if (namesakes.anywhere.empty()) return {};
  const Moment moment = dialect_ == Dialect::Postgres ? viewpoint.moment : latest;
  std::vector<const Names<StoredFunction>::Binding*> bindings;
  const auto look_in = [&](std::optional<std::string_view> schema) {
    spend(1);
    for (const auto* binding : namesakes.in(schema).lasting_past(moment)) {
      spend(16);
      if (same_name(binding->name, name.name) && (!schema || same_name(binding->schema, *schema)))
        bindings.push_back(binding);
    }
  };
  if (!name.schema.empty()) {
    for (const std::string_view schema : {name.schema, std::string_view()}) look_in(schema);
    if (bindings.empty() && !default_paths.possible().empty()) return routine_names_.maybe_in(name.schema, name.name);
  } else if (!is_mysql_family(dialect_)) {
    for (const std::string_view schema : {std::string_view("pg_catalog"), temporary_schema()}) look_in(schema);
    for (const std::string& schema : path_of(viewpoint)) look_in(schema);
  } else {
    // The database in use, and those that the files put in none. Failing that, any.
    if (!viewpoint.search_path.empty() && !viewpoint.search_path.front().empty())
      look_in(viewpoint.search_path.front());
    look_in(bindings.empty() ? std::nullopt : std::optional<std::string_view>(""));
  }
  std::ranges::sort(bindings, {}, [](const auto* binding) { return std::pair(binding->until, binding->number); });
  bindings.erase(std::ranges::unique(bindings).begin(), bindings.end());
  // Failing all else, SQL that stands before what it calls means whatever had that name later.
  const auto is_later = [&](const auto* binding) { return binding->from > moment; };
  if (!std::ranges::all_of(bindings, is_later)) std::erase_if(bindings, is_later);
  std::vector<StoredFunction*> found(bindings.size());
  std::ranges::transform(bindings, found.begin(), [](const auto* binding) { return binding->object; });
  return found;
}

std::string Store::routine_key(std::string_view schema, std::string_view name, std::string_view signature) const {
  return normal_name(name).append(1, '\0').append(schema).append(1, '\0').append(signature);
}

StoredFunction* Store::routine_in(std::string_view schema, std::string_view name, std::string_view signature) const {
  const auto found = routines_by_key_.find(routine_key(schema, name, signature));
  StoredFunction* last = found != routines_by_key_.end() ? found->second : nullptr;
  return last != nullptr && !last->dropped && last->schema == schema && same_name(last->name, name) ? last : nullptr;
}

std::vector<const Function*> Store::find_functions(std::string_view schema, std::string_view name,
                                                   const Viewpoint& viewpoint) const {
  std::vector<const Function*> found;
  if (all_routines_.empty()) return found;
  // A function of another database is not the one that the files define.
  if (!schema.empty() && is_mysql_family(dialect_) && viewpoint.search_path.empty() && !schemas.contains(schema)) {
    return found;
  }
  for (const StoredFunction* routine : routines_then({schema, name}, viewpoint)) {
    if (!routine->procedure && !routine->dropped) found.push_back(routine);
  }
  if (!found.empty() || viewpoint.moment == latest) return found;
  return find_functions(schema, name, {latest, viewpoint.search_path});
}

std::vector<const Function*> Store::find_operators(std::string_view symbol) const {
  std::vector<const Function*> found;
  for (auto [entry, end] = operators_.equal_range(symbol); entry != end; ++entry) {
    const auto [schema, name] = qualified(entry->second.function);
    const auto functions = find_functions(schema, name, entry->second.viewpoint);
    found.insert(found.end(), functions.begin(), functions.end());
    if (functions.empty()) found.push_back(nullptr);
  }
  return found;
}

StoredType* Store::type_then(QualifiedName name, const Viewpoint& viewpoint) const {
  const auto* found = binding(type_names_, name, viewpoint);
  return found != nullptr ? found->object : nullptr;
}

std::optional<ValueType> Store::find_type(std::string_view schema, std::string_view name) const {
  const StoredType* type = type_then({schema, name}, {});
  return type != nullptr ? std::optional(type->value) : std::nullopt;
}

Location Store::may_have_created(std::string_view name) const {
  const std::string lower = ascii_lower(name);
  if (const auto found = possible_names_.find(lower); found != possible_names_.end()) return found->second;
  for (const auto& [pattern, location] : possible_patterns_) {
    spend(2);
    if (matches_wildcard(pattern, lower)) return location;
  }
  return {};
}

void Store::note_possible_relation(std::string pattern, Location location) {
  if (!is_pattern(pattern)) {
    possible_names_.emplace(std::move(pattern), location);
  } else {
    possible_patterns_.emplace(std::move(pattern), location);
  }
}

void Store::name_default_schema(std::string_view schema) {
  if (is_mysql_family(dialect_) && all_relations_.empty()) search_path_ = script_path_ = {std::string(schema)};
}

void Store::take_name(StoredRelation& relation) {
  const auto* last = relation_names_.of(relation.name).in(relation.schema).last_ended();
  const bool replaces = last != nullptr && last->object->dropped == last->until;
  if (replaces && dialect_ != Dialect::Postgres) relation.takeovers.push_back({remember_now(), last->object});
  relation_names_.bind(relation, now_);
  schemas.insert(relation.schema);
  fresh_names.push_back(relation.name);
}

StoredRelation& Store::add_relation(RelationKind kind, std::string_view schema, std::string_view name,
                                    Location location) {
  StoredRelation& relation = all_relations_.emplace_back();
  relation.kind = kind;
  relation.schema = schema;
  relation.name = name;
  relation.location = location;
  relation.number = all_relations_.size();
  relation.created = now_;
  defined_.push_back(&relation);
  take_name(relation);
  return relation;
}

void Store::rename(StoredRelation& relation, std::string_view schema, std::string_view name, bool references_follow) {
  // A moment of its own, so that following a name always moves forward in time.
  tick();
  if (relation.schema != schema) relation.other_schemas.clear();
  relation_names_.unbind(relation, now_, schema, references_follow ? name : std::string_view());
  relation.schema = schema;
  relation.name = name;
  take_name(relation);
  for (const Key& key : relation.own_keys) key_owners.note(key.name, relation);
  for (const ForeignKey& key : relation.foreign_keys) foreign_key_owners.note(key.name, relation);
  for (const StoredTrigger& trigger : relation.own_triggers) trigger_owners.note(trigger.name, relation);
  spend(16 * (relation.own_keys.size() + relation.foreign_keys.size() + relation.own_triggers.size()));
}

void Store::drop(StoredRelation& relation) {
  tick();
  relation_names_.unbind(relation, now_);
  relation.dropped = now_;
}

StoredFunction& Store::add_routine(std::string_view schema, std::string_view name,
                                   std::optional<std::string> signature) {
  spend(sizeof(StoredFunction) / 4);
  StoredFunction& routine = all_routines_.emplace_back();
  routine.signature = std::move(signature);
  rename(routine, schema, name);
  return routine;
}

void Store::rename(StoredFunction& routine, std::string_view schema, std::string_view name) {
  if (routine.schema != schema) routine.other_schemas.clear();
  routine_names_.rename(routine, schema, name, now_);
  if (routine.signature) routines_by_key_[routine_key(schema, name, *routine.signature)] = &routine;
  schemas.insert(routine.schema);
}

void Store::drop(StoredFunction& routine) {
  routine_names_.unbind(routine, now_);
  routine.dropped = true;
}

StoredType& Store::add_type(std::string_view schema, std::string_view name) {
  StoredType& type = all_types_.emplace_back();
  rename(type, schema, name);
  return type;
}

void Store::rename(StoredType& type, std::string_view schema, std::string_view name) {
  type_names_.rename(type, schema, name, now_);
}

void Store::add_operator(const ddl::CreateOperator& written, Viewpoint viewpoint) {
  operators_.emplace(written.symbol, Operator{written.function, std::move(viewpoint)});
}

std::vector<StoredRelation*> Store::live_relations() {
  spend(4 * all_relations_.size());
  std::vector<StoredRelation*> live;
  for (StoredRelation& relation : all_relations_) {
    if (relation.alive() && relation.created != 0) live.push_back(&relation);
  }
  return live;
}

std::vector<StoredRelation*> Store::relations_new_to(Sweep sweep) {
  std::vector<StoredRelation*> relations;
  for (size_t& next = swept_[sweep]; next < defined_.size(); ++next) {
    if (defined_[next]->alive()) relations.push_back(defined_[next]);
  }
  return relations;
}

void Store::finish() {
  effort_.stop_counting();
  // Which role will connect is not known, so its schemas may add names, but hide none.
  search_path_.clear();
  std::unordered_set<std::string_view> listed;
  const auto add = [&](const SearchPath& path) {
    for (const std::string& schema : path) {
      const bool exists = &path == &script_path_ || (schemas.contains(schema) && !schema.starts_with("pg_"));
      if (exists && listed.insert(schema).second) search_path_.push_back(schema);
    }
  };
  add(default_paths.of_database());
  add(script_path_);
  std::ranges::for_each(default_paths.of_roles(), add);
  const auto live = live_relations();
  listed_relations_.assign(live.begin(), live.end());
  for (const StoredFunction& routine : all_routines_) {
    if (!routine.dropped && !routine.procedure) listed_functions_.push_back(&routine);
  }
}

}  // namespace guard::catalog
