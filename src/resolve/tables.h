#pragma once

// Records uses of tables, and follows them into views, partitions and content tables.

#include "src/resolve/context.h"

namespace guard::resolve {

// Finds the table, and reports it if there is none. The range then takes any column, so that one slip is one finding.
Range& open_range(Context& context, sql::Path name, const sql::Alias& alias, bool only);

Table& open_table(Context& context, const catalog::Relation& relation, Span span);
// The same table, for other rows of it: those that an upsert or a REPLACE collides with.
Table& open_other_rows(Context& context, const Table& table, Span span);

// The first write to a statement's own target takes the place of its read.
void record_op(Context& context, Table& table, TableOp op, Span span);
void lock_range(Context& context, Range& range, const sql::RowLock& lock);

}  // namespace guard::resolve
