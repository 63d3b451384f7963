#pragma once

// Runs libpg_query's parser, and copies its tree into Raw values.

#include <memory>
#include <string_view>

#include "grammar/sql/postgres/raw.h"
#include "grammar/sql/tree/arena.h"

namespace guard::sql::postgres {

class RawTree {
 public:
  // Throws a Refusal for text that the grammar rejects, or that is past a limit. The values' texts live in `arena`.
  RawTree(std::string_view text, Arena& arena);
  ~RawTree();

  // Nodes of the kind `RawStmt`, without their wrappers: objects with `stmt`, `stmt_location` and `stmt_len`.
  const Raw& statements() const;

 private:
  std::unique_ptr<RawBuilder> builder_;
};

}  // namespace guard::sql::postgres
