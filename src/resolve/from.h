#pragma once

#include "src/resolve/context.h"

namespace guard::resolve {

// Adds the items to `block`. The caller goes on with resolve_postponed().
void resolve_from(Context& context, sql::From from, Scope& block);
void resolve_postponed(Context& context, Scope& block);

// A table that is written, and so is never a CTE.
Range& resolve_target(Context& context, const sql::TableRef& table, Scope& block);

// An alias's list of column names.
void rename_columns(Context& context, Range& range, sql::List<sql::Name> names);

}  // namespace guard::resolve
