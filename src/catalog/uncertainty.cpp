// Marks what a statement that cannot be read may have changed, and no more.

#include <fmt/core.h>

#include "grammar/sql/ddl/script.h"
#include "src/catalog/apply.h"
#include "src/catalog/outline.h"
#include "src/catalog/words.h"

namespace guard::catalog {
namespace {

using Relations = std::vector<StoredRelation*>;

bool has_blank(std::string_view name) { return name.find(blank) != std::string_view::npos; }

std::string pattern_of(std::string_view name) {
  std::string pattern(name);
  for (size_t at = pattern.find(blank); at != std::string::npos; at = pattern.find(blank, at)) {
    pattern.replace(at, blank.size(), "*");
  }
  return pattern;
}

template <class Test>
Relations relations_where(Store& store, Test test) {
  Relations relations = store.live_relations();
  std::erase_if(relations, [&](const StoredRelation* relation) {
    return relation->kind == RelationKind::Sequence || !test(ascii_lower(relation->name));
  });
  return relations;
}

Relations named_in(Store& store, std::string_view text) {
  return relations_where(store, [&](const std::string& name) { return has_word(text, name); });
}

Relations every_relation(Store& store) {
  return relations_where(store, [](const std::string&) { return true; });
}

// Goes through the phrases of one text.
class Doubter {
 public:
  // A blank where a relation's name should be stands for one of `suspects`, or with none for any.
  Doubter(const Session& session, std::string text, Relations suspects)
      : session_(session),
        store_(session.store),
        written_(std::move(text)),
        text_(ascii_lower(written_)),
        words_(split_words(text_)),
        phrases_(outline(words_)),
        suspects_(std::move(suspects)) {}

  bool has_phrases() const { return !phrases_.empty(); }
  bool is_harmless() const { return starts_harmlessly(words_); }

  // Whether any of them can change what the catalog holds.
  bool mark_phrases() {
    bool matters = false;
    for (const Phrase& phrase : phrases_) matters |= mark_phrase(phrase);
    return matters;
  }

  // For a text whose form says nothing, such as calls to a migration library.
  void mark_loosely(const Relations& relations) {
    for (StoredRelation* relation : relations) {
      mark_columns_uncertain(session_, *relation);
      if (contains_any(text_, {"trigger", "cascade", "nullify", "set null", "set_null", "setnull"})) {
        mark(relation->uncertain_writes, session_.where);
      }
      if (contains_any(text_, {"rename"})) mark_maybe_renamed(session_, *relation);
      if (relation->query && contains_any(text_, {"view"})) mark(relation->uncertain_reads, session_.where);
    }
    if (!contains_any(text_, {"create", "rename"})) return;
    for (const std::string_view word : words_) store_.note_possible_relation(pattern_of(word), session_.where);
  }

 private:
  bool mark_phrase(const Phrase& phrase) {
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
        for (StoredRelation* relation : every_relation(store_)) {
          relation->maybe_dropped |= matches_wildcard(pattern_of(phrase.name), ascii_lower(relation->schema));
        }
        return true;
      case Subject::Other:
        return false;
    }
    return true;
  }

  Relations candidates(std::string_view name) const {
    if (name == blank) return suspects_.empty() ? every_relation(store_) : suspects_;
    const std::string pattern = pattern_of(name);
    // A quoted name with a space in it arrives as its first word.
    return relations_where(store_, [&](const std::string& known) {
      return matches_wildcard(pattern, known) ||
             (known.starts_with(name) && has_word(known, name) && has_word(text_, known));
    });
  }

  // A name that the schema lacks is most likely a variable of the program or the client.
  Relations targets(std::string_view name) const {
    Relations found = candidates(name);
    return found.empty() && !has_blank(name) && !store_.may_have_created(name) ? candidates(blank) : found;
  }

  // As the text spells it, where case is kept.
  std::string spelling(std::string_view word) const {
    const auto at = static_cast<size_t>(word.data() - text_.data());
    const bool quoted = at > 0 && written_[at - 1] == '"';
    return session_.is_postgres() && !quoted ? std::string(word) : written_.substr(at, word.size());
  }

  std::string schema_of(const Phrase& phrase) const {
    return phrase.schema.empty() || has_blank(phrase.schema) ? std::string(session_.schema_for({}))
                                                             : spelling(phrase.schema);
  }

  bool mark_relation(const Phrase& phrase) {
    if (phrase.name.empty()) return true;
    const bool linked = mark_links(phrase);
    if (phrase.verb == Verb::Alter && !phrase.may_change_columns()) return linked;
    Relations relations = phrase.verb == Verb::Create  ? create(phrase)
                          : phrase.verb == Verb::Alter ? targets(phrase.name)
                                                       : candidates(phrase.name);
    if (phrase.verb == Verb::Drop || phrase.verb == Verb::Rename) {
      for (const std::string_view more : phrase.names_after(","))
        std::ranges::copy(candidates(more), back_inserter(relations));
    }
    const bool renames = phrase.verb == Verb::Rename || phrase.has("rename") || phrase.has("change");
    for (StoredRelation* relation : relations) {
      relation->maybe_dropped |= phrase.verb == Verb::Drop || renames;
      if (phrase.verb == Verb::Drop) continue;
      mark_columns_uncertain(session_, *relation);
      if (renames) mark_maybe_renamed(session_, *relation);
      if (phrase.subject == Subject::View && (relation->query || phrase.name != blank)) {
        mark(relation->uncertain_reads, session_.where);
      }
      if (phrase.subject == Subject::Table) add_generated_columns(phrase, *relation);
    }
    for (const std::string_view name : renames ? phrase.names_after("to") : std::vector<std::string_view>()) {
      store_.note_possible_relation(pattern_of(name), session_.where);
    }
    if (phrase.verb == Verb::Alter && phrase.has("schema"))
      store_.note_possible_relation(pattern_of(phrase.name), session_.where);
    return true;
  }

  // Gives the relations that it may have defined.
  Relations create(const Phrase& phrase) {
    const auto parents = phrase.has("partition") ? phrase.names_after("of") : phrase.names_after("inherits");
    if (has_blank(phrase.name)) {
      // Partitions are nearly always named after their parent, and another name is refused as unknown.
      const bool unnamed_child = phrase.name == blank && !parents.empty();
      store_.note_possible_relation(pattern_of(unnamed_child ? parents[0] : phrase.name) + (unnamed_child ? "*" : ""),
                                    session_.where);
      Relations replaced = candidates(phrase.name);
      std::erase_if(replaced, [&](const StoredRelation* it) {
        return !it->maybe_dropped && !(phrase.subject == Subject::View && it->query);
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
    relation->maybe_dropped = true;
    // It shows the rows or the content of another table, and takes on its triggers.
    if (!parents.empty() || (phrase.has("using") && phrase.has("content")))
      mark(relation->uncertain_reads, session_.where);
    if (!parents.empty()) mark(relation->uncertain_writes, session_.where);
    return {relation};
  }

  void add_generated_columns(const Phrase& phrase, StoredRelation& table) {
    for (const std::string_view name : phrase.generated_columns()) {
      if (has_blank(name)) return mark(table.uncertain_reads, session_.where);
      StoredColumn column;
      column.name = spelling(name);
      column.location = session_.where;
      for (StoredRelation* member : family_of(table)) {
        if (StoredColumn* added = add_column(session_, *member, column)) added->generated = Body{.opaque = true};
      }
    }
  }

  // Cascades from, and partitions of, other tables.
  bool mark_links(const Phrase& phrase) {
    const bool acts = phrase.has("cascade") || (phrase.has("set") && phrase.has("on"));
    const auto parents = acts ? phrase.names_after("references") : std::vector<std::string_view>();
    for (const std::string_view parent : parents) {
      for (StoredRelation* table : targets(parent)) mark(table->uncertain_writes, session_.where);
    }
    const bool attaches = phrase.verb == Verb::Alter && phrase.has("attach");
    for (const std::string_view child : attaches ? phrase.names_after("partition") : std::vector<std::string_view>()) {
      for (StoredRelation* table : child == blank ? Relations() : candidates(child)) {
        mark(table->uncertain_reads, session_.where);
        mark(table->uncertain_writes, session_.where);
      }
    }
    return !parents.empty() || attaches;
  }

  // Often all is constant but the table, and then the trigger itself can be read.
  const ddl::CreateTrigger* read_trigger(const Phrase& phrase) const {
    const auto name_at = static_cast<size_t>(phrase.name.data() - text_.data());
    const size_t begin = text_.rfind("create", name_at);
    const std::string_view statement = store_.arena().text(written_.substr(begin, text_.find(';', name_at) - begin));
    if (!session_.is_postgres() || !has_blank(statement)) return nullptr;
    const auto changes = ddl::read_script(session_.dialect(), statement, store_.arena());
    const auto* trigger = changes.size() == 1 ? std::get_if<ddl::CreateTrigger>(&changes[0].node) : nullptr;
    return trigger != nullptr && !trigger->is_rule ? store_.arena().make(*trigger) : nullptr;
  }

  void add_triggers(const Phrase& phrase) {
    if (phrase.name.empty()) return;
    const ddl::CreateTrigger* trigger = read_trigger(phrase);
    auto tables = phrase.names_after("on");
    if (!tables.empty() && is_one_of(tables[0], {"select", "insert", "update", "delete"}))
      tables = phrase.names_after("to");
    if (trigger == nullptr) {
      const auto head = Phrase{.rest = phrase.rest.first(std::ranges::find_if(phrase.rest,
                                                                              [&](std::string_view word) {
                                                                                return !tables.empty() &&
                                                                                       word.data() == tables[0].data();
                                                                              }) -
                                                         phrase.rest.begin())};
      const bool any = head.has(blank) || (!head.has("insert") && !head.has("update") && !head.has("delete"));
      trigger = store_.arena().make(ddl::CreateTrigger{.name = {store_.arena().text(spelling(phrase.name))},
                                                       .on_insert = any || head.has("insert"),
                                                       .on_update = any || head.has("update"),
                                                       .on_delete = any || head.has("delete"),
                                                       .code = {.opaque = true}});
    }
    Session perhaps = session_;
    perhaps.condition = blank;
    for (StoredRelation* table : targets(tables.empty() ? blank : tables[0])) add_trigger(perhaps, *table, *trigger);
  }

  void doubt_triggers(const Phrase& phrase) {
    for (StoredRelation* table : every_relation(store_)) {
      for (StoredTrigger& trigger : table->own_triggers) {
        trigger.maybe_dropped |= matches_wildcard(pattern_of(phrase.name), ascii_lower(trigger.name));
      }
    }
  }

  void add_opaque_routine(const Phrase& phrase) {
    if (phrase.name.empty()) return;
    const std::string pattern = pattern_of(phrase.name);
    for (StoredFunction& routine : store_.all_routines()) {
      routine.body.opaque |= pattern != "*" && matches_wildcard(pattern, ascii_lower(routine.name));
    }
    if (has_blank(phrase.name)) return;
    StoredFunction& routine = store_.add_routine(schema_of(phrase), spelling(phrase.name));
    routine.location = session_.where;
    routine.most_arguments = std::numeric_limits<size_t>::max();
    routine.body.opaque = true;
  }

  const Session& session_;
  Store& store_;
  std::string written_;
  std::string text_;
  std::vector<std::string_view> words_;
  std::vector<Phrase> phrases_;
  Relations suspects_;
};

// The relations that dynamic SQL gets its names from, where they are written out.
Relations suspects_of(const Session& session, const ddl::Unreadable& unreadable) {
  std::string arguments;
  for (const std::string_view argument : session.arguments) arguments.append(ascii_lower(argument)).append("\n");
  if (Relations passed = named_in(session.store, arguments); !passed.empty()) return passed;
  const std::string context = ascii_lower(unreadable.context.empty() ? unreadable.text : unreadable.context);
  // A query may supply any name.
  if (has_word(context, "from") && (consults_catalog(context) || has_word(context, "loop"))) return {};
  const std::string constants = "\n" + string_constants(context);
  return relations_where(session.store, [&](const std::string& name) {
    return contains_any(constants,
                        {"\n" + name + "\n", "." + name + "\n", "{" + name + ",", "," + name + ",", "," + name + "}"});
  });
}

void mark_everything(const Session& session) {
  for (StoredRelation* relation : every_relation(session.store)) {
    mark_columns_uncertain(session, *relation);
    mark(relation->uncertain_writes, session.where);
    if (relation->query) mark(relation->uncertain_reads, session.where);
    relation->maybe_dropped = true;
  }
  session.store.note_possible_relation("*", session.where);
}

// Whether it can change what the catalog holds.
bool mark_dynamic(const Session& session, const ddl::Unreadable& unreadable) {
  const Relations suspects = suspects_of(session, unreadable);
  for (const std::string_view source : {unreadable.text, unreadable.context}) {
    Doubter doubter(session, built_text(source, is_mysql_family(session.dialect())), suspects);
    if (doubter.has_phrases()) return doubter.mark_phrases();
    if (doubter.is_harmless()) return false;
  }
  std::string arguments;
  for (const std::string_view argument : session.arguments) arguments.append(argument).append(";");
  Doubter passed(session, arguments, {});
  if (passed.has_phrases()) return passed.mark_phrases();
  mark_everything(session);
  return true;
}

}  // namespace

void mark_columns_uncertain(const Session& session, StoredRelation& relation) {
  for (StoredRelation* member : family_of(relation)) mark(member->uncertain_columns, session.where);
}

void mark_maybe_renamed(const Session& session, StoredRelation& relation) {
  for (StoredRelation* member : family_of(relation)) {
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
