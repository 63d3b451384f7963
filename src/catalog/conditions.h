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

  // What a statement drops, creates or renames. It ends the same whether or not that was there, so for that the store's
  // belief will do.
  struct Own {
    std::initializer_list<std::string_view> names;
    std::string_view table;  // of a column, constraint or trigger

    bool includes(const sql::ddl::Lookup& lookup) const;
  };

  // Nothing where that cannot be told.
  std::optional<bool> holds(const sql::ddl::Condition* condition, const Own& own) const;

  struct Answer {
    bool found = false;
    // The store lacks indexes, checks and what other tools make, and some of what it has is in doubt.
    bool sure = false;
    bool several = false;  // relations gave a row
  };

 private:
  std::unordered_map<const sql::ddl::Lookup*, Answer> answers_;
};

}  // namespace guard::catalog
