#pragma once

// The expressions that name columns.

#include "src/resolve/context.h"
#include "src/resolve/names.h"

namespace guard::resolve {

Value column_ref_value(Context& context, sql::Path path, Scope& scope);
Value field_access_value(Context& context, const sql::FieldAccess& access, Scope& scope, Span span);
Value inserted_value(Context& context, sql::Path column, Scope& scope);
// For a string that some settings read as a name.
void read_if_column(Context& context, const sql::Name& name, Scope& scope);

// As find_ranges(), but reports a qualifier that names nothing.
Vec<Range*> ranges_named(Context& context, sql::Path qualifier, Scope& scope);
Vec<Range*> starred_ranges(Context& context, const sql::Star& star, Scope& scope, Span span);
// The FROM item that `(t).*` or `(t).field` starts from, or null if `base` is no such name.
Range* row_named_by(Context& context, const sql::Expr& base, Scope& scope);

}  // namespace guard::resolve
