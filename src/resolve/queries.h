#pragma once

#include "src/resolve/context.h"

namespace guard::resolve {

// How the result of a query will be used.
struct Demand {
  // A filter on the result may count as one on the tables inside, where the query only filters and projects.
  bool filterable = false;
  // It is a view's, so what an output reads counts only if that output is used.
  bool defer = false;
  Cte* defining = nullptr;
};

Shape& resolve_query(Context& context, const sql::Query& query, Scope* outer, Demand demand);

// ORDER BY, LIMIT and OFFSET. `outputs` is null for a write.
void resolve_order_and_limit(Context& context, const sql::Query& query, Scope& scope, const Shape* outputs);

}  // namespace guard::resolve
