#pragma once

// The routines with DDL in them that PostgreSQL may run without a script calling them outright.

#include <unordered_set>

#include "src/catalog/store.h"

namespace guard::catalog {

// Whether a change in a routine does something to the schema itself, and does not only lead to others.
bool bears_on_schema(const ddl::Change& change);
bool holds_ddl(const ddl::Code& code);

// Follows triggers, rules, views, cascades and calls, at any depth. It goes by words, and so errs towards too many.
// It gives a routine only once, and follows nothing twice, so it is good for as long as the schema stays the same.
class SetOff {
 public:
  explicit SetOff(Store& store) : store_(store) {}

  std::vector<const StoredFunction*> by(ddl::Write write);
  std::vector<const StoredFunction*> by(sql::Path function);

 private:
  std::vector<const StoredFunction*> follow();
  void follow(const ddl::Code& code);
  void follow(std::string_view sql);
  void add_routines(std::string_view name);
  void add_relation(const StoredRelation& named, bool may_cascade);
  void add_own_code(const StoredRelation& relation);

  Store& store_;
  std::vector<std::string_view> texts_;
  std::vector<const StoredFunction*> routines_;
  std::unordered_set<const void*> seen_;
  std::unordered_map<const StoredRelation*, unsigned> visits_;  // a bit for each way that it was reached
};

}  // namespace guard::catalog
