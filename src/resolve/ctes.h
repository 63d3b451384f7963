#pragma once

#include "src/resolve/context.h"

namespace guard::resolve {

// Resolves a query's WITH clause, unused entries included, and gives the scope in which its names are known.
Scope* resolve_ctes(Context& context, const sql::Query& query, Scope* outer, const Cte* defining);

// Null if `name` is no CTE that `block` can see.
Range* refer_to_cte(Context& context, const sql::Name& name, Scope& block);

// A FROM item with a query's columns. `shared` is null for a subquery, which has just this one reference.
Range& range_of(Context& context, const Shape& shape, Shared* shared);

}  // namespace guard::resolve
