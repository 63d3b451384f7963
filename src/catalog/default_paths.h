#pragma once

#include <string>
#include <vector>

#include "grammar/sql/ddl/change.h"

namespace guard::catalog {

using SearchPath = std::vector<std::string>;

// The search paths that ALTER DATABASE and ALTER ROLE give to new connections. The files do not say whether the next
// of them runs on a new connection, nor as which role, so it may start with any of several.
class DefaultPaths {
 public:
  void set(const sql::ddl::SetDefaultSearchPath& set);
  // What the connection that set the database's path still had can no longer be in force.
  void forget_earlier();
  void start_file();

  const SearchPath& of_database() const { return database_; }
  const std::vector<SearchPath>& of_roles() const { return roles_; }
  // Those that the present file may have started with, the likeliest first. None while the scripts have set none.
  const std::vector<SearchPath>& possible() const { return possible_; }
  // All their schemas, in that order.
  const SearchPath& joined() const { return joined_; }

 private:
  SearchPath database_;
  std::vector<SearchPath> earlier_;
  std::vector<SearchPath> roles_;
  bool changed_ = false;
  std::vector<SearchPath> possible_;
  SearchPath joined_;
};

}  // namespace guard::catalog
