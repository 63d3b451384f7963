#pragma once

// What `scope` demands of each use of a table, and whether the statement meets it.

#include "src/resolve/consequences.h"
#include "src/resolve/context.h"

namespace guard::resolve {

bool is_scoped(const Context& context, const Table& table, std::string_view column);

// Demands that the table's rows be confined.
void require_scopes(Context& context, Table& table);
// Demands that a value written to this column, if it is scoped, be the param. An empty name is any column.
void require_unchanged(Context& context, Table& table, std::string_view column, Var incoming, Span span);
// Demands that every scoped column be among those inserted, with the param for its value.
void require_inserted(Context& context, Table& table, std::span<const Written> columns, Span span);
// Says why the demands on rows opened since `first` would fail.
void blame(Context& context, size_t first, ScopeFault fault);

// After a write, the table's columns have new values. Only the scoped ones are known to be as they were.
void forget_values(Context& context, Table& table);

// Records that only rows where `column` equals `other` count.
void confine(Context& context, const Value& column, const Value& other);
// Records what `a = b` proves, where it must hold for a row of `filtered` to count.
void equate(Context& context, const Value& a, const Value& b, std::span<Range* const> filtered);

// Fills in the faults of Reach::scoped.
void settle_scopes(Context& context);

}  // namespace guard::resolve
