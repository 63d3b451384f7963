#pragma once

#include "src/resolve/consequences.h"
#include "src/resolve/context.h"

namespace guard::resolve {

// Each gives the shape of its RETURNING.
Shape& resolve_insert(Context& context, const sql::Query& query, const sql::Insert& insert, Scope* outer);
Shape& resolve_update(Context& context, const sql::Query& query, const sql::Update& update, Scope* outer);
Shape& resolve_delete(Context& context, const sql::Query& query, const sql::Delete& deletion, Scope* outer);
Shape& resolve_merge(Context& context, const sql::Query& query, const sql::Merge& merge, Scope* outer);

}  // namespace guard::resolve
