#include "src/catalog/replay.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <utility>

#include "grammar/sql/ddl/script.h"
#include "src/base/overloaded.h"
#include "src/catalog/ambiguity.h"
#include "src/catalog/apply.h"

namespace guard::catalog {
namespace {

constexpr size_t deepest_calls = 32;
constexpr size_t most_invoked_changes = 100'000;
constexpr size_t more_for_each_statement = 256;
constexpr int deepest_includes = 32;
constexpr size_t most_includes = 10'000;

// The relations that must be there for a change to mean anything.
std::vector<sql::Path> prerequisites(const ddl::Change& change) {
  std::vector<sql::Path> names;
  sql::List<ddl::TablePart> parts;
  if (const auto* trigger = std::get_if<ddl::CreateTrigger>(&change.node)) names.push_back(trigger->table);
  if (const auto* create = std::get_if<ddl::CreateTable>(&change.node)) parts = create->parts;
  if (const auto* alter = std::get_if<ddl::AlterTable>(&change.node); alter != nullptr && !alter->if_exists) {
    names.push_back(alter->name);
    parts = alter->parts;
  }
  for (const ddl::TablePart& part : parts) {
    if (const auto* parent = std::get_if<ddl::AddParent>(&part)) names.push_back(parent->parent);
    if (const auto* like = std::get_if<ddl::Like>(&part)) names.push_back(like->table);
  }
  return names;
}

// Whether the store copies all that it keeps of a change, so that the memory of its passage can serve the next.
bool leaves_no_reference(const ddl::Change& change) {
  return ddl::is_any_of<ddl::CreateTable, ddl::AlterTable, ddl::CreateSequence, ddl::CreateSchema, ddl::CreateType,
                        ddl::Drop, ddl::Rename, ddl::SetSearchPath, ddl::Transaction, ddl::Invoke, ddl::Write>(change);
}

// Stands in for a relation that is altered but was never seen to be created.
void assume_relation(const Session& session, sql::Path name, Location cause) {
  StoredRelation& relation =
      session.store.add_relation(RelationKind::Table, session.schema_for(name), qualified(name).name, cause);
  relation.uncertain_columns = relation.uncertain_reads = relation.uncertain_writes = cause;
  relation.maybe_absent = true;
}

// PostGIS adds a column by a call: AddGeometryColumn([schema,] table, column, srid, ...).
void add_geometry_column(const Session& session, sql::List<std::string_view> arguments) {
  const auto names = arguments.first(static_cast<size_t>(std::ranges::find(arguments, "") - arguments.begin()));
  if (names.size() < 2) return;
  std::vector<sql::Name> path;
  for (const std::string_view name : names.first(names.size() - 1)) path.push_back({name});
  if (StoredRelation* table = session.find(path)) {
    add_column(session, *table, column_from(session, {.name = {names.back()}, .declared_type = "geometry"}, *table));
  }
}

Session inside(const StoredFunction& routine, Session session) {
  session.script = routine.script;
  const auto& own_path = routine.body.viewpoint.search_path;
  if (session.is_postgres() && !own_path.empty()) {
    session.search_path = own_path;
    session.path_is_default = false;
  }
  return session;
}

bool is_regular_file(const std::string& path) {
  struct stat status{};
  return ::stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
}

}  // namespace

Replay::Replay(Store& store, Files& files, const DescribeQuery& describe, Diagnostics& diagnostics)
    : files_(files), session_{store, describe, diagnostics, answers_} {
  if (!is_mysql_family(store.dialect())) return;
  session_.search_path = {""};
  session_.path_is_default = false;
}

void Replay::start(Script& script) {
  end_connection();
  repeated_ = included_.contains(script.source) || !listed_.insert(script.source).second;
  session_.store.keep(std::move(script.rewritten));
  if (repeated_ || !script.foreign) return;
  session_.store.tick();
  session_.script = {script.source, {0, static_cast<uint32_t>(script.source->text().size())}};
  session_.where = {script.source, script.source->line_span(0)};
  apply_foreign_migration(session_);
  changed_since_write_ = true;
}

void Replay::run(Passage passage, const ddl::Condition* condition) {
  if (repeated_) return;
  sql::List<ddl::Change> changes = passage.changes;
  statements_ += changes.size();
  const bool needed_later = !std::ranges::all_of(changes, leaves_no_reference);
  if (needed_later) changes = passage.arena->list(changes);
  for (const ddl::Change& change : changes) {
    session_.script = passage.section;
    session_.where = session_.locate(change.span);
    session_.condition = ddl::both(condition, change.condition, session_.store.arena());
    run(change, session_);
  }
  if (needed_later || !waiting_.empty()) session_.store.keep(std::move(passage.arena));
}

void Replay::end_connection(bool surely) {
  // MySQL's tools name one database for all their files.
  if (session_.is_postgres()) {
    DefaultPaths& paths = session_.store.default_paths;
    // A connection that set the database's path for itself too is as good as a new one.
    const bool follows = !session_.path_is_default && !path_after_commit_ &&
                         session_.home_on(session_.search_path) == session_.home_on(paths.of_database());
    if (surely || follows) paths.forget_earlier();
    paths.start_file();
    session_.store.spend(16 * paths.joined().size());
    session_.search_path = paths.joined();
    session_.path_is_default = true;
  }
  session_.legacy_renames = false;
  session_.condition = nullptr;
  path_after_commit_.reset();
  for (StoredRelation* relation : std::exchange(temporary_, {})) drop_relation(session_, *relation, false);
}

void Replay::run(const ddl::Change& change, Session& session) {
  if (session.never_runs()) return;
  fire_event_triggers(change, session);
  if (const auto unreadable = doubt_if_ambiguous(session, change)) {
    carry_out(*unreadable, session);
  } else if (!put_off(change, session)) {
    carry_out(change, session);
  }
  wake();
}

void Replay::carry_out(const ddl::Change& change, Session& session) {
  Store& store = session.store;
  store.tick();
  const bool changes = bears_on_schema(change) || ddl::is_any_of<ddl::SetSearchPath>(change);
  changed_since_write_ |= changes;
  const auto* unreadable = std::get_if<ddl::Unreadable>(&change.node);
  if (changes && (unreadable == nullptr || !unreadable->dynamic)) store.dynamic.last_run = {};
  if (const auto* routine = std::get_if<ddl::CreateFunction>(&change.node))
    some_routine_holds_ddl_ |= holds_ddl(routine->code);
  std::visit(Overloaded{
                 [&](const ddl::CreateSchema& create) { store.schemas.emplace(create.name.text); },
                 [&](const ddl::CreateExtension& create) { apply(session, create); },
                 [&](const ddl::SetDefaultSearchPath& set) { store.default_paths.set(set); },
                 [&](const ddl::CreateOperator& create) { store.add_operator(create, session.here()); },
                 [&](const ddl::SetSearchPath& set) { set_path(set, session); },
                 [&](const ddl::SetLegacyRenames& set) { session.legacy_renames = set.on; },
                 [&](const ddl::Connect&) { end_connection(true); },
                 [&](ddl::Transaction) {
                   if (path_after_commit_)
                     std::tie(session.search_path, session.path_is_default) =
                         *std::exchange(path_after_commit_, std::nullopt);
                 },
                 [&](const ddl::Invoke& call) { invoke(call, session); },
                 [&](ddl::Write data) { write(data, session); },
                 [&](const ddl::CreateEventTrigger& create) {
                   event_triggers_.emplace_back(create.function, session, definitions_);
                 },
                 [&](const ddl::Lookup* lookup) { answers_.ask(session, *lookup); },
                 [&](const ddl::Include& included) { include(included.path, session); },
                 [&](const ddl::Unreadable& statement) { apply(session, statement); },
                 [&](const auto& definition) {
                   ++definitions_;
                   apply(session, definition);
                 },
             },
             change.node);
}

void Replay::set_path(const ddl::SetSearchPath& set, Session& session) {
  if (set.local && !path_after_commit_) path_after_commit_.emplace(session.search_path, session.path_is_default);
  session.path_is_default = set.schemas.empty();
  session.search_path =
      set.schemas.empty() ? session.store.default_paths.joined() : SearchPath(set.schemas.begin(), set.schemas.end());
}

bool Replay::put_off(const ddl::Change& change, const Session& session, bool kept) {
  for (const sql::Path name : prerequisites(change)) {
    const QualifiedName parts = qualified(name);
    if (session.find(name) != nullptr || session.store.type_then(parts, session.here()) != nullptr) continue;
    if (session.condition != nullptr) return false;
    if (const Location cause = session.store.may_have_created(parts.name)) {
      assume_relation(session, name, cause);
      continue;
    }
    ++definitions_;
    waiting_.emplace(ascii_lower(parts.name), Waiting{kept ? &change : session.store.arena().make(change), session});
    return true;
  }
  return false;
}

void Replay::wake() {
  Store& store = session_.store;
  while (!store.fresh_names.empty()) {
    const std::string name = std::move(store.fresh_names.back());
    store.fresh_names.pop_back();
    if (StoredRelation* temporary = store.relation_in(store.temporary_schema(), name)) temporary_.push_back(temporary);
    if (waiting_.empty()) continue;
    const auto [first, last] = waiting_.equal_range(ascii_lower(name));
    std::vector<Waiting> woken;
    for (auto entry = first; entry != last; ++entry) woken.push_back(entry->second);
    waiting_.erase(first, last);
    store.spend(woken.size() * sizeof(Waiting) / 2);
    for (Waiting& waiting : woken) {
      if (!put_off(*waiting.change, waiting.session, true)) carry_out(*waiting.change, waiting.session);
    }
  }
}

void Replay::invoke(const ddl::Invoke& call, Session& session) {
  if (qualified(call.name).name == "addgeometrycolumn") return add_geometry_column(session, call.arguments);
  for (const StoredFunction* routine : find_routines(session, qualified(call.name), std::nullopt)) {
    const ddl::Block* effects = routine->written != nullptr ? routine->written->code.effects : nullptr;
    if (effects == nullptr || std::ranges::count(running_, routine) > 0) continue;
    if (!can_afford(*routine, *effects, session)) return;
    running_.push_back(routine);
    session.store.dynamic.last_run = {};
    Session inner = inside(*routine, session);
    const auto is_known = [](std::string_view argument) { return !argument.empty(); };
    if (std::ranges::any_of(call.arguments, is_known)) inner.arguments = call.arguments;
    for (const ddl::Change& change : effects->changes) {
      inner.condition = ddl::both(session.condition, change.condition, session.store.arena());
      run(change, inner);
    }
    running_.pop_back();
  }
}

bool Replay::can_afford(const StoredFunction& routine, const ddl::Block& effects, const Session& session) {
  if (gave_up_on_calls_) return false;
  invoked_changes_ += effects.changes.size();
  const size_t allowed = most_invoked_changes + more_for_each_statement * statements_;
  if (running_.size() < deepest_calls && invoked_changes_ <= allowed) return true;
  gave_up_on_calls_ = session.where;
  apply_missing_script(session, routine.name, "its calls go too deep, or do too much");
  return false;
}

void Replay::write(ddl::Write write, const Session& session) {
  if (ddl::may_store_ddl(write)) {
    changed_since_write_ |= session.store.stored_sql.emplace(write.text).second;
    session.store.dynamic.last_run = {};
  }
  if (!some_routine_holds_ddl_ || !session.is_postgres() || gave_up_on_calls_) return;
  if (changed_since_write_) {
    set_off_.reset();
    perhaps_ran_ = std::unordered_set<const StoredFunction*>();
  }
  if (!set_off_) set_off_.emplace(session.store);
  const auto routines = set_off_->by(write);
  // What a routine adds on its first run may give the others more to do. After that it only repeats itself.
  const size_t ran_before = perhaps_ran_.size();
  perhaps_ran_.insert(routines.begin(), routines.end());
  if (perhaps_ran_.size() > ran_before) set_off_.reset();
  run_perhaps(routines, session);
  changed_since_write_ = false;
}

void Replay::fire_event_triggers(const ddl::Change& next, const Session& session) {
  if (firing_ || !some_routine_holds_ddl_) return;
  // By index, since one may create another.
  for (size_t i = 0, count = event_triggers_.size(); i < count; ++i) {
    EventTrigger& trigger = event_triggers_[i];
    const bool behind = trigger.is_behind(definitions_);
    const bool due = trigger.is_due(next, session, definitions_);
    // If it is not behind, it runs at the start of this statement.
    if (due && !behind) trigger.take_path_of(session);
    if (due) fire(trigger);
    if (bears_on_schema(next)) trigger.take_path_of(session);
  }
}

void Replay::fire(EventTrigger& trigger) {
  const size_t warnings = session_.diagnostics.size();
  // What it defines does not put the others behind, or each would set off the next without end.
  const size_t definitions = definitions_;
  firing_ = true;
  run_perhaps(trigger.routines(), trigger.session());
  firing_ = false;
  trigger.drop_repeated_warnings(warnings);
  definitions_ = definitions;
  trigger.caught_up(definitions);
}

void Replay::run_perhaps(const std::vector<const StoredFunction*>& routines, const Session& session) {
  // Taken first, since one may redefine another.
  std::vector<std::pair<Session, const ddl::Block*>> bodies;
  for (const StoredFunction* routine : routines) {
    const ddl::Block* effects = routine->written->code.effects;
    if (can_afford(*routine, *effects, session)) bodies.emplace_back(inside(*routine, session), effects);
  }
  for (auto& [inner, effects] : bodies) {
    inner.condition = &ddl::unknown_condition;
    inner.arguments = {};
    inner.store.dynamic.last_run = {};
    for (const ddl::Change& change : effects->changes) {
      if (bears_on_schema(change) || ddl::is_any_of<ddl::SetSearchPath>(change)) run(change, inner);
    }
  }
}

void Replay::include(std::string_view path, const Session& session) {
  const std::string beside = path_beside(*session.script.source, path);
  const std::string found = is_regular_file(beside) ? beside : std::string(path);
  if (!is_regular_file(found)) return apply_missing_script(session, path, "no such file");
  if (gave_up_on_includes_) return;
  if (++includes_ > most_includes || include_depth_ == deepest_includes) {
    gave_up_on_includes_ = session.where;
    return apply_missing_script(session, path, "includes go too deep, or are too many");
  }
  auto script = open_script(session.dialect(), found, ScriptKind::Sql, files_);
  if (!script) return apply_missing_script(session, path, script.error());
  if (listed_.contains(script->source)) return;
  if (included_.insert(script->source).second) session.store.allow_for(*script->source);
  session.store.spend(script->source->text().size() * 8);
  ++include_depth_;
  session.store.keep(std::move(script->rewritten));
  const ddl::Condition* condition = session.condition;
  for (const Portion& portion : script->portions) run(portion.read(), condition);
  --include_depth_;
}

void Replay::finish() {
  for (size_t i = 0, count = event_triggers_.size(); i < count; ++i) {
    if (event_triggers_[i].is_behind(definitions_)) fire(event_triggers_[i]);
  }
  end_connection();
  add_extension_tables(session_);
  wake();
  while (!waiting_.empty()) {
    const Waiting waiting = waiting_.begin()->second;
    waiting_.erase(waiting_.begin());
    Session session = waiting.session;
    session.store.tick();
    for (const sql::Path name : prerequisites(*waiting.change)) {
      if (session.find(name) != nullptr) continue;
      session.warn_conflict(fmt::format("`{}` is never created in the schema", qualified(name).name));
      assume_relation(session, name, session.where);
    }
    carry_out(*waiting.change, session);
    wake();
  }
  // What was passed over since may have changed the later tables too.
  for (const Location cause : {gave_up_on_calls_, gave_up_on_includes_}) {
    if (!cause) continue;
    session_.where = cause;
    mark_everything(session_);
  }
  session_.store.tick();
  link(session_);
}

}  // namespace guard::catalog
