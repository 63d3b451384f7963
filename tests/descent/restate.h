#pragma once

#include <string>
#include <string_view>

#include "grammar/sql/tree/arena.h"
#include "grammar/sql/tree/parsed.h"
#include "src/base/dialect.h"

namespace guard::sql {

// Not for PostgreSQL.
Parsed parse_by_descent(Dialect dialect, std::string_view text, Arena& arena);

// A query of outputs, joins, WHERE and set operations, written out from its tree with every grouping made explicit.
// An engine gives the same rows for both exactly when it reads the text as we do.
std::string restate(const Query& query, std::string_view text);

}  // namespace guard::sql
