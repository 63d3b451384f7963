#include "src/catalog/store.h"

namespace guard::catalog {
namespace {

std::vector<NamedColumn> layout_at(const StoredRelation& relation, Moment moment) {
  const auto layout = std::ranges::upper_bound(relation.layouts, moment, {}, &Layout::until);
  if (layout != relation.layouts.end()) return layout->columns;
  std::vector<NamedColumn> columns;
  columns.reserve(relation.columns.size());
  for (const Column* column : relation.columns) columns.push_back({column->name, column});
  return columns;
}

}  // namespace

Store::Store(Dialect dialect) : dialect_(dialect) {
  search_path_ = script_path_ = {dialect == Dialect::Postgres ? "public" : dialect == Dialect::Sqlite ? "main" : ""};
  schemas.insert(script_path_.front());
}

bool Store::same_name(std::string_view a, std::string_view b) const {
  return dialect_ == Dialect::Postgres ? same_word(a, b) : equal_ignoring_ascii_case(a, b);
}

std::span<const std::string> Store::path_of(const Viewpoint& viewpoint) const {
  if (!viewpoint.search_path.empty()) return viewpoint.search_path;
  return viewpoint.moment == latest ? search_path_ : script_path_;
}

// With no schema, any will do. An exact spelling is preferred.
template <class History>
auto* Store::binding_in(const History& history, std::optional<std::string_view> schema, std::string_view name,
                        Moment moment, bool or_later) const {
  decltype(history.live.data()) found = nullptr;
  for (const auto bindings : {history.ended_after(moment), std::span(history.live)}) {
    for (const auto& binding : bindings) {
      if (binding.from > moment && !or_later) continue;
      if (!same_name(binding.name, name) || (schema && !same_name(binding.schema, *schema))) continue;
      if (binding.name == name || dialect_ == Dialect::Sqlite) return &binding;
      if (found == nullptr) found = &binding;
    }
  }
  return found;
}

template <class T>
const typename Names<T>::Binding* Store::binding(const Names<T>& names, QualifiedName name,
                                                 const Viewpoint& viewpoint) const {
  const auto& history = names.of(name.name);
  if (history.empty()) return nullptr;
  const bool mysql = is_mysql_family(dialect_);
  // Failing all else, SQL that stands before what it names means the first thing to have that name.
  for (const bool or_later : {false, true}) {
    const auto in = [&](std::optional<std::string_view> schema) {
      return binding_in(history, schema, name.name, viewpoint.moment, or_later);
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

StoredRelation* Store::relation_in(std::string_view schema, std::string_view name) const {
  const auto* found = binding_in(relation_names_.of(name), schema, name, latest, false);
  return found != nullptr ? found->object : nullptr;
}

std::vector<StoredRelation*> Store::relations_named(std::string_view name) const {
  std::vector<StoredRelation*> relations = relations_spelt(name);
  std::erase_if(relations, [&](const StoredRelation* relation) { return !same_name(relation->name, name); });
  return relations;
}

StoredRelation* Store::only_relation_named(std::string_view name) const {
  const auto relations = relations_named(name);
  return relations.size() == 1 ? relations[0] : nullptr;
}

StoredRelation* Store::relation_then(QualifiedName name, const Viewpoint& viewpoint) const {
  const auto* found = binding(relation_names_, name, viewpoint);
  return found != nullptr ? found->object : nullptr;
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

StoredColumn* Store::column(const Relation& relation, std::string_view name) const {
  const auto found =
      std::ranges::find_if(relation.columns, [&](const Column* column) { return same_name(column->name, name); });
  return found == relation.columns.end() ? nullptr : &stored(*found);
}

const Column* Store::column(std::span<const NamedColumn> columns, std::string_view name) const {
  const auto found = std::ranges::find_if(columns, [&](NamedColumn column) { return same_name(column.name, name); });
  return found == columns.end() ? nullptr : found->column;
}

std::vector<NamedColumn> Store::columns_by_following(const StoredRelation& relation, Moment moment) const {
  const bool unchanged =
      relation.created <= moment && (relation.layouts.empty() || relation.layouts.back().until <= moment);
  if (unchanged) return layout_at(relation, latest);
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
    const auto rebuilt = layout_at(*successors.back().first, successors.back().second);
    for (NamedColumn& named : columns) {
      if (const Column* successor = column(rebuilt, named.column->name)) named.column = successor;
    }
  }
  // A newer column whose name then meant another is still under `*`, but no SQL of then can spell it.
  constexpr std::string_view unspellable("\0", 1);
  std::vector<NamedColumn> today = layout_at(relation, latest);
  for (NamedColumn& named : today) {
    const auto then = std::ranges::find(columns, named.column, &NamedColumn::column);
    const Column* namesake = then == columns.end() ? column(columns, named.name) : nullptr;
    if (then != columns.end()) named.name = then->name;
    if (namesake != nullptr && column(relation, namesake->name) == namesake) named.name = unspellable;
  }
  return today;
}

// A name that is gone breaks the view. Its old column stays in the list, so that the others keep their places.
std::vector<NamedColumn> Store::columns_frozen_by_name(const StoredRelation& relation, Moment moment) const {
  const auto* then = binding_in(relation_names_.of(relation.name), relation.schema, relation.name, moment, false);
  auto columns = then != nullptr ? layout_at(*then->object, moment) : layout_at(relation, latest);
  for (NamedColumn& named : columns) {
    if (const Column* present = column(relation, named.name)) named.column = present;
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

std::vector<StoredFunction*> Store::routines_then(QualifiedName name, const Viewpoint& viewpoint) const {
  const auto visible = [&](std::string_view schema) {
    if (!name.schema.empty()) return same_name(schema, name.schema) || schema.empty();
    if (is_mysql_family(dialect_) || schema == "pg_catalog" || schema == temporary_schema()) return true;
    return std::ranges::count(path_of(viewpoint), schema) > 0;
  };
  const Moment moment = dialect_ == Dialect::Postgres ? viewpoint.moment : latest;
  const auto& history = routine_names_.of(name.name);
  std::vector<StoredFunction*> found;
  for (const bool or_later : {false, true}) {
    for (const auto bindings : {history.ended_after(moment), std::span(history.live)}) {
      for (const auto& binding : bindings) {
        if ((or_later || binding.from <= moment) && same_name(binding.name, name.name) && visible(binding.schema)) {
          found.push_back(binding.object);
        }
      }
    }
    if (!found.empty()) break;
  }
  return found;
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
    if (matches_wildcard(pattern, lower)) return location;
  }
  return {};
}

void Store::note_possible_relation(std::string pattern, Location location) {
  if (pattern.find('*') == std::string::npos) {
    possible_names_.emplace(std::move(pattern), location);
  } else {
    possible_patterns_.emplace(std::move(pattern), location);
  }
}

void Store::name_default_schema(std::string_view schema) {
  if (is_mysql_family(dialect_) && all_relations_.empty()) search_path_ = script_path_ = {std::string(schema)};
}

void Store::set_default_path(const ddl::SetDefaultSearchPath& set) {
  if (!set.of_role) database_path_.clear();
  for (const std::string_view schema : set.schemas) (set.of_role ? role_paths_ : database_path_).emplace_back(schema);
}

void Store::take_name(StoredRelation& relation) {
  const auto& past = relation_names_.of(relation.name).past;
  const bool replaces = !past.empty() && same_name(past.back().schema, relation.schema) &&
                        past.back().object->dropped == past.back().until;
  if (replaces && dialect_ != Dialect::Postgres) relation.takeovers.push_back({remember_now(), past.back().object});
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
  relation.created = now_;
  take_name(relation);
  return relation;
}

void Store::rename(StoredRelation& relation, std::string_view schema, std::string_view name, bool references_follow) {
  // A moment of its own, so that following a name always moves forward in time.
  tick();
  relation_names_.unbind(relation, now_, schema, references_follow ? name : std::string_view());
  relation.schema = schema;
  relation.name = name;
  take_name(relation);
}

void Store::drop(StoredRelation& relation) {
  tick();
  relation_names_.unbind(relation, now_);
  relation.dropped = now_;
}

void Store::keep_layout(StoredRelation& relation) {
  const Moment unchanged_since = relation.layouts.empty() ? 0 : relation.layouts.back().until;
  if (remembered_ == 0 || remembered_ < unchanged_since || relation.created == now_ || unchanged_since == now_) return;
  auto columns = layout_at(relation, latest);
  for (NamedColumn& named : columns) named.name = arena_.text(named.name);
  relation.layouts.push_back({now_, std::move(columns)});
}

StoredFunction& Store::add_routine(std::string_view schema, std::string_view name) {
  StoredFunction& routine = all_routines_.emplace_back();
  rename(routine, schema, name);
  return routine;
}

void Store::rename(StoredFunction& routine, std::string_view schema, std::string_view name) {
  routine_names_.rename(routine, schema, name, now_);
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
  std::vector<StoredRelation*> live;
  for (StoredRelation& relation : all_relations_) {
    if (relation.alive() && relation.created != 0) live.push_back(&relation);
  }
  return live;
}

void Store::finish() {
  // Which role will connect is not known, so its schemas may add names, but hide none.
  search_path_.clear();
  for (const auto* path : {&database_path_, &script_path_, &role_paths_}) {
    for (const std::string& schema : *path) {
      const bool exists = path == &script_path_ || (schemas.contains(schema) && !schema.starts_with("pg_"));
      if (exists && std::ranges::count(search_path_, schema) == 0) search_path_.push_back(schema);
    }
  }
  const auto live = live_relations();
  listed_relations_.assign(live.begin(), live.end());
  for (const StoredFunction& routine : all_routines_) {
    if (!routine.dropped && !routine.procedure) listed_functions_.push_back(&routine);
  }
}

}  // namespace guard::catalog
