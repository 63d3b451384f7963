#pragma once

// Answers what a script's conditions ask of the system catalogs, from the store as it then stands.

#include <initializer_list>
#include <optional>
#include <unordered_map>

#include "grammar/sql/ddl/condition.h"

namespace guard::catalog {

struct Session;

class Answers {
 public:
  void ask(const Session& session, const sql::ddl::Lookup& lookup);

  // Nothing where that cannot be told. A statement that drops, creates or renames something ends the same whether or
  // not it was there, so for its `own_names` the store's belief will do.
  std::optional<bool> holds(const sql::ddl::Condition* condition,
                            std::initializer_list<std::string_view> own_names) const;

  struct Answer {
    bool found = false;
    // The store lacks indexes, checks and what other tools make, and some of what it has is in doubt.
    bool sure = false;
  };

 private:
  std::unordered_map<const sql::ddl::Lookup*, Answer> answers_;
};

}  // namespace guard::catalog
