#pragma once

#include <string>
#include <vector>

#include "src/catalog/conditions.h"
#include "src/catalog/load.h"
#include "src/catalog/store.h"

namespace guard::catalog {

// Where the replay stands, as a connection that runs the scripts would.
struct Session {
  Store& store;
  const DescribeQuery& describe;
  Diagnostics& diagnostics;
  const Answers& answers;

  Location script;  // what the spans of the changes count from
  Location where;   // the statement
  const ddl::Condition* condition = nullptr;
  std::vector<std::string> search_path;
  bool path_is_default = true;  // the script has set none
  bool legacy_renames = false;
  // Those of the script's call that runs this statement.
  sql::List<std::string_view> arguments;

  Dialect dialect() const { return store.dialect(); }
  bool is_postgres() const { return dialect() == Dialect::Postgres; }
  Viewpoint here() const;
  // For SQL that the catalog keeps.
  Viewpoint remember_here() const;
  bool path_is_unsure() const { return path_is_default && store.default_paths.possible().size() > 1; }
  std::string_view text_of(Span span) const;
  // The first line of `span`.
  Location locate(Span span) const;

  // The engine's answer, which a statement that takes something away must keep to.
  StoredRelation* find_exactly(sql::Path name) const { return store.relation_then(qualified(name), here()); }
  // Failing that, the only one of that name: a migration tool may set a search path that the files do not show.
  StoredRelation* find(sql::Path name) const;
  // What a CREATE finds in its way.
  StoredRelation* occupant(std::string_view schema, std::string_view name, ddl::IfExists if_exists) const;
  std::string_view schema_for(sql::Path name, bool temporary = false) const;
  // Where a new object lands on that path.
  std::string_view home_on(const SearchPath& path) const;
  StoredRelation& add_relation(RelationKind kind, sql::Path name, bool temporary = false) const;

  // Whether the statement can be taken to run. The names are those that it takes away or gives.
  template <class... Names>
  bool surely_runs(const Names&... own_names) const {
    return answers.holds(condition, {{std::string_view(own_names)...}}) == true;
  }
  template <class... Names>
  bool surely_alters(std::string_view table, const Names&... own_names) const {
    return answers.holds(condition, {{std::string_view(own_names)...}, table}) == true;
  }
  bool never_runs() const { return answers.holds(condition, {}) == false; }

  void warn_unreadable(std::string message) const;
  void warn_conflict(std::string message, Location earlier = {}) const;
};

// The first cause of a doubt is the one to show.
inline void mark(Location& doubt, Location cause) {
  if (!doubt) doubt = cause;
}

}  // namespace guard::catalog
