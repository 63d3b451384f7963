#pragma once

// Records uses of columns, and follows a read into views, generated columns, partitions and content tables.

#include "src/resolve/context.h"

namespace guard::resolve {

void record_column(Context& context, const Table& table, const Field& field, ColumnOp op, const Touch& touch);

// A stored field with no name is any column of its table.
void read_field(Context& context, const Field& field, const Touch& touch);

}  // namespace guard::resolve
