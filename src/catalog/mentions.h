#pragma once

#include <vector>

#include "grammar/sql/tree/tree.h"

namespace guard::catalog {

// The names that some SQL holds, unresolved. They say what depends on what, and never what a statement may reach.
struct Mentions {
  std::vector<const sql::TableRef*> tables;  // but for its own CTEs
  std::vector<sql::Path> columns;
  std::vector<sql::Path> stars;  // their qualifiers
  std::vector<const sql::Call*> calls;
};

// A write mentions nothing.
Mentions mentions_of(const sql::Query& query);
Mentions mentions_of(const sql::Expr& expression);

}  // namespace guard::catalog
