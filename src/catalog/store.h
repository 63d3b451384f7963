#pragma once

#include <deque>
#include <map>
#include <memory>
#include <set>
#include <unordered_map>

#include "grammar/sql/tree/arena.h"
#include "grammar/sql/tree/qualified_name.h"
#include "src/catalog/default_paths.h"
#include "src/catalog/names.h"
#include "src/catalog/owners.h"
#include "src/catalog/stored.h"

namespace guard::catalog {

using sql::qualified;
using sql::QualifiedName;

// What the marking of dynamic SQL keeps, so that a block with much of it is not gone through again for each.
struct DynamicMemory {
  // What each block spells out, by where its text lies.
  std::map<std::pair<const char*, size_t>, std::set<std::string>> names;
  // By their text, so that to create one again adds none.
  std::unordered_map<std::string, const ddl::CreateTrigger*> triggers;

  // The block whose every phrase was last taken to have run, with no other change since.
  struct Run {
    std::string_view block;
    int times = 0;
    bool matters = false;
  } last_run;
};

// Marks that are put on every relation at once, and that a second time would not change.
enum class Sweep : uint8_t { Everything, Columns, TableColumns, Absence };

// The catalog, with its history. It knows how each engine binds names, and nothing of statements.
class Store final : public Catalog {
 public:
  explicit Store(Dialect dialect);

  Dialect dialect() const override { return dialect_; }
  std::string_view default_schema() const override { return search_path_.front(); }
  std::span<const std::string> search_path() const override { return search_path_; }
  const Relation* find_relation(std::string_view schema, std::string_view name,
                                const Viewpoint& viewpoint) const override;
  std::vector<NamedColumn> columns_at(const Relation& relation, Moment moment, bool for_star) const override;
  std::vector<const Function*> find_functions(std::string_view schema, std::string_view name,
                                              const Viewpoint& viewpoint) const override;
  std::vector<const Function*> find_operators(std::string_view symbol) const override;
  std::optional<ValueType> find_type(std::string_view schema, std::string_view name) const override;
  bool has_extension(std::string_view name) const override { return extensions.contains(name); }
  const std::vector<const Relation*>& relations() const override { return listed_relations_; }
  const std::vector<const Function*>& functions() const override { return listed_functions_; }
  Location may_have_created(std::string_view name) const override;

  // ---- Time
  Moment now() const { return now_; }
  void tick() { ++now_; }
  // The present moment, for SQL that will be asked about later.
  Moment remember_now() { return remembered_ = now_; }

  // ---- Effort
  void allow_for(const Source& script) { effort_.allow_for(script.text().size()); }
  // Throws Effort::Exhausted, but only during the replay.
  void spend(size_t steps) const { effort_.spend(steps); }

  // ---- Lookups
  bool same_name(std::string_view a, std::string_view b) const;
  std::string_view temporary_schema() const { return dialect_ == Dialect::Postgres ? "pg_temp" : "temp"; }
  StoredRelation* relation_in(std::string_view schema, std::string_view name, Moment moment = latest) const;
  std::vector<StoredRelation*> relations_named(std::string_view name) const;
  Names<StoredRelation>& relation_names() { return relation_names_; }
  Names<StoredFunction>& routine_names() { return routine_names_; }
  Names<StoredType>& type_names() { return type_names_; }
  // The one relation of this name, in whatever schema.
  StoredRelation* only_relation_named(std::string_view name) const;
  // What had the name then, dropped since or not; failing that, what first had it afterwards.
  StoredRelation* relation_then(QualifiedName name, const Viewpoint& viewpoint) const;
  // What has the name today, after the renames that took references along.
  StoredRelation* relation_by_following(QualifiedName name, const Viewpoint& viewpoint) const;
  // Today's columns under their names of then, through renames and through tables rebuilt under the same name.
  std::vector<NamedColumn> columns_by_following(const StoredRelation& relation, Moment moment) const;
  StoredColumn* column(const Relation& relation, std::string_view name) const;
  const Column* column(std::span<const NamedColumn> columns, std::string_view name) const;
  // With procedures, and with those dropped since.
  std::vector<StoredFunction*> routines_then(QualifiedName name, const Viewpoint& viewpoint) const;
  // The one that a definition with this signature would replace.
  StoredFunction* routine_in(std::string_view schema, std::string_view name, std::string_view signature) const;
  StoredType* type_then(QualifiedName name, const Viewpoint& viewpoint) const;

  // ---- Changes
  StoredRelation& add_relation(RelationKind kind, std::string_view schema, std::string_view name, Location location);
  StoredRelation& add_unnamed_relation() { return all_relations_.emplace_back(); }
  void rename(StoredRelation& relation, std::string_view schema, std::string_view name, bool references_follow);
  void drop(StoredRelation& relation);
  // Call before taking a column from a relation, or changing their order or their names.
  void keep_layout(StoredRelation& relation);
  StoredColumn& make_column(StoredColumn&& column);
  const Generation* make_generation(Generation generation) { return &generations_.emplace_back(std::move(generation)); }

  // One that could not be read has no signature.
  StoredFunction& add_routine(std::string_view schema, std::string_view name, std::optional<std::string> signature);
  void rename(StoredFunction& routine, std::string_view schema, std::string_view name);
  void drop(StoredFunction& routine);

  StoredType& add_type(std::string_view schema, std::string_view name);
  void rename(StoredType& type, std::string_view schema, std::string_view name);
  void drop(StoredType& type) { type_names_.unbind(type, now_); }

  void add_operator(const ddl::CreateOperator& written, Viewpoint viewpoint);
  // `pattern` is in lower case, and its `*` matches anything.
  void note_possible_relation(std::string pattern, Location location);
  // MySQL's first table settles which database the files are about.
  void name_default_schema(std::string_view schema);

  std::vector<StoredRelation*> live_relations();
  // Those that the sweep has not met, or that were redefined since.
  std::vector<StoredRelation*> relations_new_to(Sweep sweep);
  void note_redefined(StoredRelation& relation) { defined_.push_back(&relation); }
  std::deque<StoredFunction>& all_routines() { return all_routines_; }
  // Fills relations(), functions() and search_path().
  void finish();

  sql::Arena& arena() { return arena_; }
  const QualifiedName* keep(QualifiedName name) {
    return arena_.make(QualifiedName{arena_.text(name.schema), arena_.text(name.name)});
  }
  void keep(std::unique_ptr<sql::Arena> arena) {
    if (arena) kept_.push_back(std::move(arena));
  }

  DefaultPaths default_paths;
  std::set<std::string, std::less<>> schemas;
  std::map<std::string, Located<std::string>, std::less<>> extensions;  // with the schema of each
  Owners key_owners;
  Owners foreign_key_owners;
  Owners trigger_owners;
  // The tables whose foreign keys act on the changes of a table that was not yet there.
  std::vector<StoredRelation*> cascades_from_unknown;
  // The writes that may have put DDL into a table, where dynamic SQL can find it.
  std::set<std::string> stored_sql;
  DynamicMemory dynamic;
  // The names that relations have taken since this was last emptied.
  std::vector<std::string> fresh_names;

 private:
  struct Operator {
    sql::Path function;
    Viewpoint viewpoint;
  };

  template <class Namesakes>
  auto* binding_in(const Namesakes& namesakes, std::optional<std::string_view> schema, std::string_view name,
                   Moment moment, bool or_later) const;
  template <class T>
  const typename Names<T>::Binding* binding(const Names<T>& names, QualifiedName name,
                                            const Viewpoint& viewpoint) const;
  std::span<const std::string> path_of(const Viewpoint& viewpoint) const;
  bool same_name_uncounted(std::string_view a, std::string_view b) const {
    return dialect_ == Dialect::Postgres ? same_word(a, b) : equal_ignoring_ascii_case(a, b);
  }
  // The same for any two names that are the same.
  std::string normal_name(std::string_view name) const;
  std::string routine_key(std::string_view schema, std::string_view name, std::string_view signature) const;
  std::vector<NamedColumn> layout_at(const StoredRelation& relation, Moment moment) const;
  std::unordered_map<std::string, const Column*> columns_by_name(const StoredRelation& relation, Moment moment) const;
  void take_name(StoredRelation& relation);
  std::vector<NamedColumn> columns_frozen_by_name(const StoredRelation& relation, Moment moment) const;

  Dialect dialect_;
  mutable Effort effort_;
  std::vector<std::string> script_path_;  // that a script starts with
  std::vector<std::string> search_path_;  // the same, until the replay is over
  Moment now_ = 1;
  Moment remembered_ = 0;

  sql::Arena arena_;
  std::vector<std::unique_ptr<sql::Arena>> kept_;
  sql::Arena column_memory_;  // of their own, so that those of a table lie side by side
  std::pmr::deque<StoredColumn> columns_{column_memory_.resource()};
  std::deque<Generation> generations_;
  std::deque<StoredRelation> all_relations_;
  std::deque<StoredFunction> all_routines_;
  std::deque<StoredType> all_types_;
  std::vector<StoredRelation*> defined_;
  std::map<Sweep, size_t> swept_;  // how many of those
  Names<StoredRelation> relation_names_{effort_};
  Names<StoredFunction> routine_names_{effort_};
  Names<StoredType> type_names_{effort_};
  std::unordered_map<std::string, StoredFunction*> routines_by_key_;
  std::multimap<std::string_view, Operator> operators_;
  std::unordered_map<std::string, Location> possible_names_;
  std::map<std::string, Location> possible_patterns_;

  std::vector<const Relation*> listed_relations_;
  std::vector<const Function*> listed_functions_;
};

}  // namespace guard::catalog
