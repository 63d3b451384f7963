#pragma once

#include <optional>
#include <set>
#include <string>

#include "src/catalog/session.h"

namespace guard::catalog {

// PostgreSQL runs an event trigger with every DDL statement. Its DDL counts as under an unknown condition, and so
// ends the same however often it runs. It is therefore replayed only before a change that could tell the difference.
class EventTrigger {
 public:
  EventTrigger(sql::Path function, Session session, size_t definitions)
      : function_(function), session_(std::move(session)), definitions_(definitions) {}

  // Whether it has to be replayed ahead of this change, which comes after that many definitions.
  bool is_due(const ddl::Change& next, const Session& session, size_t definitions);
  bool is_behind(size_t definitions) const { return definitions != definitions_; }
  void caught_up(size_t definitions) { definitions_ = definitions; }
  // It runs on the search path of the statement that sets it off.
  void take_path_of(const Session& session);
  // Takes out the warnings from `first` on that an earlier run gave.
  void drop_repeated_warnings(size_t first);

  std::vector<const StoredFunction*> routines() const;
  const Session& session() const { return session_; }

 private:
  bool bears_on(std::string_view statement);

  sql::Path function_;
  Session session_;
  size_t definitions_;
  std::optional<std::set<std::string, std::less<>>> watched_;  // the names of its routines, and those in their DDL
  std::set<std::string> warned_;
};

}  // namespace guard::catalog
