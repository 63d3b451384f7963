#include "src/catalog/doubter.h"

#include <unordered_set>

#include "grammar/sql/ddl/script.h"
#include "src/catalog/apply.h"

namespace guard::catalog {
namespace {

bool has_blank(std::string_view name) { return name.find(blank) != std::string_view::npos; }

std::string pattern_of(std::string_view name) {
  std::string pattern(name);
  for (size_t at = pattern.find(blank); at != std::string::npos; at = pattern.find(blank, at)) {
    pattern.replace(at, blank.size(), "*");
  }
  return pattern;
}

}  // namespace

Relations without_sequences(Relations relations) {
  std::erase_if(relations, [](const StoredRelation* relation) { return relation->kind == RelationKind::Sequence; });
  return relations;
}

Relations every_relation(Store& store, std::optional<Sweep> sweep) {
  return without_sequences(sweep ? store.relations_new_to(*sweep) : store.live_relations());
}

bool Doubter::creates_unnamed_routine() const {
  return std::ranges::any_of(phrases_, [](const Phrase& phrase) {
    return phrase.verb == Verb::Create && phrase.subject == Subject::Routine && phrase.name == blank;
  });
}

bool Doubter::mark_phrases() {
  bool matters = false;
  for (const Phrase& phrase : phrases_) matters |= mark_phrase(phrase);
  return matters;
}

void Doubter::mark_replaced() {
  const auto renames = [](const Phrase& phrase) { return phrase.verb == Verb::Rename || phrase.has("rename"); };
  // Helpers that save and restore views under names from the catalogs are common, and remove no table.
  const bool removes_table = std::ranges::any_of(phrases_, [&](const Phrase& phrase) {
    return phrase.subject == Subject::Table && (phrase.verb == Verb::Drop || renames(phrase));
  });
  for (const Phrase& phrase : phrases_) {
    if (phrase.verb == Verb::Create && phrase.subject == Subject::Routine) doubt_routines(phrase);
    std::vector<std::string_view> names = renames(phrase) ? phrase.names_after("to") : std::vector<std::string_view>();
    if (phrase.verb == Verb::Create && phrase.subject == Subject::View) names.push_back(phrase.name);
    for (const std::string_view name : names) {
      if (has_blank(name) && !removes_table) continue;
      for (StoredRelation* relation : candidates(name)) mark(relation->uncertain_reads, session_.where);
    }
  }
}

void Doubter::mark_loosely(const Relations& relations) {
  const std::string code = without_names_of(relations);
  const bool swaps =
      contains_any(code, {"create_view", "createview"}) && contains_any(code, {"drop_table", "droptable", "rename"});
  const bool links = contains_any(code, {"trigger", "cascade", "nullify", "set null", "set_null", "setnull"});
  const bool renames = contains_any(code, {"rename"});
  const bool of_views = contains_any(code, {"view"});
  for (StoredRelation* relation : relations) {
    mark_columns_uncertain(session_, *relation);
    if (links) mark(relation->uncertain_writes, session_.where);
    if (renames) mark_maybe_renamed(session_, *relation);
    if (relation->query ? of_views : swaps) mark(relation->uncertain_reads, session_.where);
  }
  if (!contains_any(code, {"create", "rename"})) return;
  for (const std::string_view word : words_) store_.note_possible_relation(pattern_of(word), session_.where);
}

std::string Doubter::without_names_of(const Relations& relations) const {
  std::unordered_set<std::string_view, CaselessHash, CaselessEqual> others(words_.begin(), words_.end());
  for (const StoredRelation* relation : relations) {
    store_.spend(2 * relation->columns.size());
    others.erase(relation->name);
    for (const Column* column : relation->columns) others.erase(column->name);
  }
  std::string rest;
  for (const std::string_view word : words_) {
    const bool keyword = is_one_of(word, {"trigger", "cascade", "nullify", "set", "rename", "view", "create"});
    if (keyword || others.contains(word)) rest.append(word).append(" ");
  }
  return rest;
}

bool Doubter::mark_phrase(const Phrase& phrase) {
  switch (phrase.subject) {
    case Subject::Table:
    case Subject::View:
      return mark_relation(phrase);
    case Subject::Trigger:
      if (phrase.verb == Verb::Create) add_triggers(phrase);
      if (phrase.verb == Verb::Drop) doubt_triggers(phrase);
      return true;
    case Subject::Routine:
      if (phrase.verb == Verb::Create) add_opaque_routine(phrase);
      return phrase.verb == Verb::Create;
    case Subject::Schema:
      if (phrase.verb != Verb::Drop && !phrase.has("rename")) return false;
      doubt_schema(phrase);
      return true;
    case Subject::Other:
      return false;
  }
  return true;
}

void Doubter::doubt_schema(const Phrase& phrase) {
  const std::string pattern = pattern_of(phrase.name);
  const Relations relations =
      has_blank(phrase.name) ? every_relation(store_) : without_sequences(store_.relation_names().in_schema(pattern));
  store_.spend(4 * relations.size());
  for (StoredRelation* relation : relations)
    relation->maybe_absent |= matches_wildcard(pattern, ascii_lower(relation->schema));
}

Relations Doubter::candidates(std::string_view name, std::optional<Sweep> sweep) const {
  store_.spend(suspects_.size());
  if (name == blank) return suspects_.empty() ? every_relation(store_, sweep) : suspects_;
  Relations found;
  if (has_blank(name)) {
    found = every_relation(store_);
    std::erase_if(found, [pattern = pattern_of(name)](const StoredRelation* relation) {
      return !matches_wildcard(pattern, ascii_lower(relation->name));
    });
  }
  // A quoted name with a space in it arrives as its first word.
  store_.relation_names().add_named(name, text_, found);
  return without_sequences(std::move(found));
}

Relations Doubter::targets(std::string_view name, std::optional<Sweep> sweep) const {
  Relations found = candidates(name, sweep);
  return found.empty() && !has_blank(name) && !store_.may_have_created(name) ? candidates(blank, sweep) : found;
}

std::string Doubter::spelling(std::string_view word) const {
  const auto at = static_cast<size_t>(word.data() - text_.data());
  const bool quoted = at > 0 && written_[at - 1] == '"';
  return session_.is_postgres() && !quoted ? std::string(word) : written_.substr(at, word.size());
}

std::string Doubter::schema_of(const Phrase& phrase) const {
  return phrase.schema.empty() || has_blank(phrase.schema) ? std::string(session_.schema_for({}))
                                                           : spelling(phrase.schema);
}

bool Doubter::mark_relation(const Phrase& phrase) {
  if (phrase.name.empty()) return true;
  const bool linked = mark_links(phrase);
  const bool retyped = phrase.verb == Verb::Alter && forget_types(phrase);
  if (phrase.verb == Verb::Alter && !phrase.may_change_columns()) return linked || retyped;
  const bool renames = phrase.verb == Verb::Rename || phrase.has("rename") || phrase.has("change");
  const auto generated =
      phrase.subject == Subject::Table ? phrase.generated_columns() : std::vector<std::string_view>();
  std::optional<Sweep> sweep;
  if (phrase.subject == Subject::Table && !renames && generated.empty())
    sweep = phrase.verb == Verb::Drop ? Sweep::Absence : Sweep::Columns;
  Relations relations = phrase.verb == Verb::Create  ? create(phrase)
                        : phrase.verb == Verb::Alter ? targets(phrase.name, sweep)
                                                     : candidates(phrase.name, sweep);
  if (phrase.verb == Verb::Drop || phrase.verb == Verb::Rename) {
    for (const std::string_view more : phrase.names_after(","))
      std::ranges::copy(candidates(more), back_inserter(relations));
  }
  for (StoredRelation* relation : relations) {
    if (phrase.verb == Verb::Drop && phrase.subject == Subject::View && !relation->query) continue;
    relation->maybe_absent |= phrase.verb == Verb::Drop || renames;
    if (phrase.verb == Verb::Drop) continue;
    mark_columns_uncertain(session_, *relation);
    if (renames) mark_maybe_renamed(session_, *relation);
    if (phrase.subject == Subject::View && (relation->query || phrase.name != blank || phrase.verb == Verb::Create)) {
      mark(relation->uncertain_reads, session_.where);
    }
    add_generated_columns(generated, *relation);
  }
  for (const std::string_view name : renames ? phrase.names_after("to") : std::vector<std::string_view>()) {
    store_.note_possible_relation(pattern_of(name), session_.where);
    const auto is_view = [](const StoredRelation* relation) { return relation->query.has_value(); };
    const bool moves_view =
        phrase.subject == Subject::View || (phrase.name != blank && std::ranges::any_of(relations, is_view));
    for (StoredRelation* successor : candidates(name)) {
      if (!successor->maybe_absent) continue;
      mark_columns_uncertain(session_, *successor);
      if (moves_view) mark(successor->uncertain_reads, session_.where);
    }
  }
  if (phrase.verb == Verb::Alter && phrase.has("schema"))
    store_.note_possible_relation(pattern_of(phrase.name), session_.where);
  return true;
}

Relations Doubter::create(const Phrase& phrase) {
  const auto parents = phrase.has("partition") ? phrase.names_after("of") : phrase.names_after("inherits");
  if (has_blank(phrase.name)) {
    // Partitions are nearly always named after their parent, and another name is refused as unknown.
    const bool unnamed_child = phrase.name == blank && !parents.empty();
    store_.note_possible_relation(pattern_of(unnamed_child ? parents[0] : phrase.name) + (unnamed_child ? "*" : ""),
                                  session_.where);
    Relations replaced = candidates(phrase.name);
    std::erase_if(replaced, [&](const StoredRelation* it) {
      return !it->maybe_absent && !(phrase.subject == Subject::View && it->query);
    });
    return replaced;
  }
  const std::string schema = schema_of(phrase);
  const std::string name = spelling(phrase.name);
  StoredRelation* relation = store_.relation_in(schema, name);
  if (relation == nullptr) {
    const RelationKind kind = phrase.subject == Subject::View ? RelationKind::View : RelationKind::Table;
    relation = &store_.add_relation(kind, schema, name, session_.where);
    relation->has_rowid = kind == RelationKind::Table && session_.dialect() == Dialect::Sqlite;
    if (kind == RelationKind::View) relation->query = Body{.opaque = true};
  }
  relation->maybe_absent = true;
  // It shows the rows or the content of another table, and takes on its triggers.
  if (!parents.empty() || (phrase.has("using") && phrase.has("content")))
    mark(relation->uncertain_reads, session_.where);
  if (!parents.empty()) mark(relation->uncertain_writes, session_.where);
  return {relation};
}

bool Doubter::forget_types(const Phrase& phrase) {
  const auto names = phrase.altered_columns();
  for (const std::string_view name : names) {
    for (StoredRelation* table : targets(phrase.name)) {
      for (StoredRelation* member : family_of(store_, *table)) forget_types(*member, pattern_of(name));
    }
  }
  return !names.empty();
}

void Doubter::forget_types(const StoredRelation& table, std::string_view pattern) {
  store_.spend(2 * table.columns.size());
  for (const Column* listed : table.columns) {
    if (!matches_wildcard(pattern, ascii_lower(listed->name))) continue;
    StoredColumn& column = stored(listed);
    column.type = {};
    column.user_type = nullptr;
    column.declared_type = {};
    column.not_null = false;
  }
}

void Doubter::add_generated_columns(std::span<const std::string_view> names, StoredRelation& table) {
  for (const std::string_view name : names) {
    if (has_blank(name)) return mark(table.uncertain_reads, session_.where);
    StoredColumn column;
    column.name = spelling(name);
    column.location = session_.where;
    for (StoredRelation* member : family_of(store_, table)) {
      StoredColumn* added = add_column(session_, *member, column);
      if (added != nullptr) added->generated = store_.make_generation({{.opaque = true}});
    }
  }
}

bool Doubter::mark_links(const Phrase& phrase) {
  const bool acts = phrase.has("cascade") || (phrase.has("set") && phrase.has("on"));
  const auto parents = acts ? phrase.names_after("references") : std::vector<std::string_view>();
  for (const std::string_view parent : parents) {
    for (StoredRelation* table : targets(parent)) mark(table->uncertain_writes, session_.where);
  }
  if (phrase.verb != Verb::Alter) return !parents.empty();
  const bool attaches = phrase.has("attach");
  for (const std::string_view child : attaches ? phrase.names_after("partition") : std::vector<std::string_view>()) {
    mark_kin(phrase.name, child, true);
  }
  for (const std::string_view parent : phrase.names_after("inherit")) {
    if (!phrase.has("no")) mark_kin(parent, phrase.name, false);
  }
  return !parents.empty() || attaches;
}

void Doubter::mark_kin(std::string_view parent, std::string_view child, bool partition) {
  const bool unnamed = pattern_of(child).find_first_not_of("*_") == std::string::npos;
  Relations kin = unnamed ? Relations() : candidates(child);
  if (kin.empty()) return;
  const Relations parents = has_blank(child) ? Relations() : targets(parent);
  if (kin.size() == 1 && parents.size() == 1 && !has_blank(parent)) {
    return add_parent(session_, *kin[0], *parents[0], partition);
  }
  kin.insert(kin.end(), parents.begin(), parents.end());
  for (StoredRelation* table : kin) {
    mark(table->uncertain_reads, session_.where);
    mark(table->uncertain_writes, session_.where);
  }
}

const ddl::CreateTrigger* Doubter::read_trigger(const Phrase& phrase) const {
  const std::string_view* after = phrase.rest.data() + phrase.rest.size();
  const bool ends_statement = after == words_.data() + words_.size() || *after == ";";
  if (!session_.is_postgres() || !ends_statement) return nullptr;
  const auto name_at = static_cast<size_t>(phrase.name.data() - text_.data());
  const size_t begin = text_.rfind("create", name_at);
  const std::string_view statement = store_.arena().text(written_.substr(begin, text_.find(';', name_at) - begin));
  if (!has_blank(statement)) return nullptr;
  const auto changes = ddl::read_script(session_.dialect(), statement, store_.arena());
  const auto* trigger = changes.size() == 1 ? std::get_if<ddl::CreateTrigger>(&changes[0].node) : nullptr;
  return trigger != nullptr && !trigger->is_rule ? store_.arena().make(*trigger) : nullptr;
}

void Doubter::add_triggers(const Phrase& phrase) {
  if (phrase.name.empty()) return;
  auto tables = phrase.names_after("on");
  if (!tables.empty() && is_one_of(tables[0], {"select", "insert", "update", "delete"}))
    tables = phrase.names_after("to");
  const std::string_view last = phrase.rest.empty() ? phrase.name : phrase.rest.back();
  const auto begin = static_cast<size_t>(phrase.name.data() - text_.data());
  const auto end = static_cast<size_t>(last.data() + last.size() - text_.data());
  const ddl::CreateTrigger*& trigger = store_.dynamic.triggers[written_.substr(begin, end - begin)];
  if (trigger == nullptr) trigger = read_trigger(phrase);
  if (trigger == nullptr) {
    const auto is_table = [&](std::string_view word) { return !tables.empty() && word.data() == tables[0].data(); };
    const Phrase head{.rest = {phrase.rest.begin(), std::ranges::find_if(phrase.rest, is_table)}};
    const bool any = head.has(blank) || (!head.has("insert") && !head.has("update") && !head.has("delete"));
    trigger = store_.arena().make(ddl::CreateTrigger{.name = {store_.arena().text(spelling(phrase.name))},
                                                     .on_insert = any || head.has("insert"),
                                                     .on_update = any || head.has("update"),
                                                     .on_delete = any || head.has("delete"),
                                                     .code = {.opaque = true}});
  }
  Session perhaps = session_;
  perhaps.condition = &ddl::unknown_condition;
  for (StoredRelation* table : targets(tables.empty() ? blank : tables[0])) add_trigger(perhaps, *table, *trigger);
}

void Doubter::doubt_triggers(const Phrase& phrase) {
  const std::string pattern = pattern_of(phrase.name);
  const auto doubt = [&](StoredRelation& table) {
    store_.spend(4 + 4 * table.own_triggers.size());
    for (StoredTrigger& trigger : table.own_triggers) {
      trigger.maybe_absent |= matches_wildcard(pattern, ascii_lower(trigger.name));
    }
    return false;
  };
  if (!has_blank(phrase.name)) {
    store_.trigger_owners.find(phrase.name, std::nullopt, doubt);
    return;
  }
  for (StoredRelation* table : every_relation(store_)) doubt(*table);
}

void Doubter::doubt_routines(const Phrase& phrase) {
  for (StoredFunction* routine : store_.routine_names().holders(phrase.name)) routine->body.opaque = true;
  if (!has_blank(phrase.name) || phrase.name == blank) return;
  const std::string pattern = pattern_of(phrase.name);
  store_.spend(4 * store_.all_routines().size());
  for (StoredFunction& routine : store_.all_routines()) {
    routine.body.opaque |= matches_wildcard(pattern, ascii_lower(routine.name));
  }
}

void Doubter::add_opaque_routine(const Phrase& phrase) {
  doubt_routines(phrase);
  if (phrase.name.empty() || has_blank(phrase.name)) return;
  StoredFunction& routine = store_.add_routine(schema_of(phrase), spelling(phrase.name), std::nullopt);
  routine.location = session_.where;
  routine.most_arguments = std::numeric_limits<size_t>::max();
  routine.body.opaque = true;
}

}  // namespace guard::catalog
