#pragma once

#include "src/catalog/outline.h"
#include "src/catalog/session.h"
#include "src/catalog/words.h"

namespace guard::catalog {

using Relations = std::vector<StoredRelation*>;

// With a sweep, only those that it has yet to meet.
Relations every_relation(Store& store, std::optional<Sweep> sweep = std::nullopt);
Relations without_sequences(Relations relations);

// Goes through the phrases of one text that no grammar accepts, and marks what each may have changed.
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
        suspects_(std::move(suspects)) {
    store_.spend(2 * text_.size());
  }

  bool has_phrases() const { return !phrases_.empty(); }
  bool is_harmless() const { return starts_harmlessly(words_); }
  bool is_setting() const { return !words_.empty() && words_[0] == "set" && !std::ranges::count(words_, ";"); }
  bool creates_unnamed_routine() const;
  // Whether any of them can change what the catalog holds.
  bool mark_phrases();
  // For SQL that is kept as data, and may have been run: the tables and routines whose place it would take.
  void mark_replaced();
  // For a text whose form says nothing, such as calls to a migration library.
  void mark_loosely(const Relations& relations);

 private:
  // A column `triggered_at` or `created_by` says nothing of what the text does.
  std::string without_names_of(const Relations& relations) const;
  bool mark_phrase(const Phrase& phrase);
  Relations candidates(std::string_view name, std::optional<Sweep> sweep = std::nullopt) const;
  // A name that the schema lacks is most likely a variable of the program or the client.
  Relations targets(std::string_view name, std::optional<Sweep> sweep = std::nullopt) const;
  // As the text spells it, where case is kept.
  std::string spelling(std::string_view word) const;
  std::string schema_of(const Phrase& phrase) const;
  void doubt_schema(const Phrase& phrase);
  bool mark_relation(const Phrase& phrase);
  // Gives the relations that it may have defined.
  Relations create(const Phrase& phrase);
  bool forget_types(const Phrase& phrase);
  void forget_types(const StoredRelation& table, std::string_view pattern);
  void add_generated_columns(std::span<const std::string_view> names, StoredRelation& table);
  // Cascades from, and partitions of, other tables.
  bool mark_links(const Phrase& phrase);
  // A child whose name is built at run time is taken to be new, and so to add nothing to its parent.
  void mark_kin(std::string_view parent, std::string_view child, bool partition);
  // Often all is constant but the table, and then the trigger itself can be read.
  const ddl::CreateTrigger* read_trigger(const Phrase& phrase) const;
  void add_triggers(const Phrase& phrase);
  void doubt_triggers(const Phrase& phrase);
  void doubt_routines(const Phrase& phrase);
  void add_opaque_routine(const Phrase& phrase);

  const Session& session_;
  Store& store_;
  std::string written_;
  std::string text_;
  std::vector<std::string_view> words_;
  std::vector<Phrase> phrases_;
  Relations suspects_;
};

}  // namespace guard::catalog
