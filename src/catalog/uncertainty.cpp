// Marks what a statement that cannot be read may have changed, and no more.

#include <fmt/core.h>

#include <utility>

#include "grammar/sql/ddl/script.h"
#include "src/catalog/apply.h"
#include "src/catalog/doubter.h"
#include "src/catalog/words.h"

namespace guard::catalog {
namespace {

Relations named_in(Store& store, std::string_view text) {
  return without_sequences(store.relation_names().named_in(text));
}

// Dynamic SQL may have given another body to the routines that its block spells out.
void doubt_routines_in(Store& store, std::string_view block) {
  store.spend(block.size());
  for (StoredFunction* routine : store.routine_names().named_in(string_constants(ascii_lower(block))))
    routine->body.opaque = true;
}

// What could be a name in a block's constants: one as a whole, what follows a dot in it, or an item of an array.
std::set<std::string> names_spelt_in(std::string_view block) {
  const std::string text = ascii_lower(block);
  // A query may supply any name.
  if (has_word(text, "from") && (consults_catalog(text) || has_word(text, "loop"))) return {};
  constexpr size_t longest_name = 256;
  const std::string constants = string_constants(text);
  std::set<std::string> names;
  for (const std::string_view line : split(constants, '\n')) {
    for (size_t at = line.size() - std::min(line.size(), longest_name); at < line.size(); ++at) {
      if (at == 0 || line[at - 1] == '.') names.emplace(line.substr(at));
    }
    for (size_t open = line.find_first_of("{,"), close = 0; open < line.size(); open = close) {
      close = line.find_first_of("{,}", open + 1);
      if (close < line.size() && is_one_of(std::string{line[open], line[close]}, {"{,", ",,", ",}"}))
        names.emplace(line.substr(open + 1, close - open - 1));
    }
  }
  return names;
}

// The relations that dynamic SQL gets its names from, where they are written out.
Relations suspects_of(const Session& session, const ddl::Unreadable& unreadable) {
  Store& store = session.store;
  std::string arguments;
  for (const std::string_view argument : session.arguments) arguments.append(ascii_lower(argument)).append("\n");
  if (Relations passed = named_in(store, arguments); !passed.empty()) return passed;
  const std::string_view block = unreadable.context.empty() ? unreadable.text : unreadable.context;
  const auto [spelt, is_new] = store.dynamic.names.try_emplace({block.data(), block.size()});
  if (is_new) spelt->second = names_spelt_in(block);
  store.spend(4 * spelt->second.size());
  Relations suspects;
  for (const std::string& name : spelt->second)
    std::ranges::copy(store.relation_names().holders(name), back_inserter(suspects));
  return without_sequences(std::move(suspects));
}

// A new database holds only what its scripts put there, so SQL that comes from data is spelt out in them: in a write,
// or in a routine that the block calls.
void mark_replaced_by_stored_sql(const Session& session, std::string_view block) {
  std::string sql;
  for (const std::string& write : std::exchange(session.store.stored_sql, {})) sql.append(write).append(";");
  for (const StoredFunction* routine : session.store.routine_names().named_in(ascii_lower(block)))
    sql.append(routine->body.text).append(";");
  // Each reading misses what the other finds: names that are joined on, and constants that stand side by side.
  Doubter(session, built_text(sql, is_mysql_family(session.dialect())), {}).mark_replaced();
  Doubter(session, std::move(sql), {}).mark_replaced();
}

// A migration can name its database only by building the statement.
void take_default_search_path(const Session& session, const std::string& built) {
  if (!session.is_postgres() || !has_word(ascii_lower(built), "search_path")) return;
  sql::Arena arena;
  for (const ddl::Change& change : ddl::read_script(session.dialect(), built, arena)) {
    if (const auto* set = std::get_if<ddl::SetDefaultSearchPath>(&change.node)) session.store.default_paths.set(*set);
  }
}

// Whether the SQL that `source` builds can change what the catalog holds. Nothing where its words do not tell.
std::optional<bool> mark_built(const Session& session, const ddl::Unreadable& unreadable, std::string_view source) {
  session.store.spend(2 * source.size());
  Doubter doubter(session, built_text(source, is_mysql_family(session.dialect())), suspects_of(session, unreadable));
  if (doubter.creates_unnamed_routine()) doubt_routines_in(session.store, unreadable.context);
  if (doubter.has_phrases()) return doubter.mark_phrases();
  if (doubter.is_harmless()) return false;
  if (!doubter.is_setting()) return std::nullopt;
  if (!has_word(ascii_lower(source), "search_path")) return false;
  // What follows may alter the namesakes of these in another schema.
  for (StoredRelation* relation : every_relation(session.store, Sweep::TableColumns)) {
    if (!relation->query) mark_columns_uncertain(session, *relation);
  }
  return true;
}

// For SQL whose own expression says nothing, such as a variable.
bool mark_by_block(const Session& session, const ddl::Unreadable& unreadable) {
  if (const auto matters = mark_built(session, unreadable, unreadable.context)) return *matters;
  std::string arguments;
  for (const std::string_view argument : session.arguments) arguments.append(argument).append(";");
  Doubter passed(session, arguments, {});
  if (passed.has_phrases()) return passed.mark_phrases();
  doubt_routines_in(session.store, unreadable.context);
  mark_replaced_by_stored_sql(session, unreadable.context);
  mark_everything(session);
  return true;
}

// Whether it can change what the catalog holds.
bool mark_dynamic(const Session& session, const ddl::Unreadable& unreadable) {
  take_default_search_path(session, built_text(unreadable.text, false));
  DynamicMemory::Run& last = session.store.dynamic.last_run;
  if (const auto matters = mark_built(session, unreadable, unreadable.text)) {
    if (*matters) last = {};
    return *matters;
  }
  const std::string_view block = unreadable.context;
  if (block.data() != last.block.data() || block.size() != last.block.size()) last = {block};
  // The second time marks what the first created. A third would add nothing.
  if (++last.times <= 2) last.matters = mark_by_block(session, unreadable);
  return last.matters;
}

}  // namespace

void mark_everything(const Session& session) {
  for (StoredRelation* relation : every_relation(session.store, Sweep::Everything)) {
    mark_columns_uncertain(session, *relation);
    mark(relation->uncertain_writes, session.where);
    if (relation->query) mark(relation->uncertain_reads, session.where);
    relation->maybe_absent = true;
  }
  session.store.note_possible_relation("*", session.where);
}

void mark_columns_uncertain(const Session& session, StoredRelation& relation) {
  for (StoredRelation* member : family_of(session.store, relation)) mark(member->uncertain_columns, session.where);
}

void mark_maybe_renamed(const Session& session, StoredRelation& relation) {
  for (StoredRelation* member : family_of(session.store, relation)) {
    mark(member->uncertain_columns, session.where);
    member->maybe_renamed = session.where;
    member->maybe_renamed_at = session.store.now();
  }
}

void apply(const Session& session, const ddl::Unreadable& unreadable) {
  const std::string text = ascii_lower(unreadable.text);
  if (unreadable.dynamic) {
    if (!mark_dynamic(session, unreadable)) return;
  } else if (text.starts_with("rollback")) {
    mark_everything(session);
  } else if (Doubter doubter(session, blank_placeholders(unreadable.text), {}); doubter.has_phrases()) {
    doubter.mark_phrases();
  } else if (!doubter.is_harmless() || contains_any(text, {"sqlite_master", "sqlite_schema"})) {
    doubter.mark_loosely(named_in(session.store, text));
  }
  session.warn_unreadable(fmt::format("cannot read this statement: {}", unreadable.reason));
}

void apply_foreign_migration(const Session& session) {
  const std::string text = ascii_lower(session.script.text());
  const Relations named = named_in(session.store, text);
  Doubter doubter(session, blank_placeholders(session.script.text()), named);
  // One that names no table does its work somewhere else.
  const bool elsewhere = named.empty() && !doubter.has_phrases();
  doubter.mark_loosely(elsewhere ? every_relation(session.store) : named);
  doubter.mark_phrases();
  session.warn_unreadable("cannot read a migration that is not SQL");
}

void apply_missing_script(const Session& session, std::string_view path, std::string_view reason) {
  mark_everything(session);
  session.warn_unreadable(fmt::format("cannot read `{}`: {}", path, reason));
}

}  // namespace guard::catalog
