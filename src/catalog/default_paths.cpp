#include "src/catalog/default_paths.h"

#include <set>
#include <utility>

namespace guard::catalog {

void DefaultPaths::set(const sql::ddl::SetDefaultSearchPath& set) {
  SearchPath path(set.schemas.begin(), set.schemas.end());
  if (!set.of_role) {
    earlier_.push_back(std::exchange(database_, std::move(path)));
  } else if (!path.empty()) {
    roles_.push_back(std::move(path));
  }
  changed_ = true;
}

void DefaultPaths::forget_earlier() {
  changed_ |= !earlier_.empty();
  earlier_.clear();
}

void DefaultPaths::start_file() {
  if (!std::exchange(changed_, false)) return;
  possible_.clear();
  joined_.clear();
  std::set<SearchPath> paths;
  std::set<std::string> schemas;
  const auto add = [&](SearchPath path) {
    if (path.empty()) path = {"public"};
    for (const std::string& schema : path) {
      if (schemas.insert(schema).second) joined_.push_back(schema);
    }
    if (paths.insert(path).second) possible_.push_back(std::move(path));
  };
  add(database_);
  for (const SearchPath& path : earlier_) add(path);
  for (const SearchPath& path : roles_) add(path);
}

}  // namespace guard::catalog
