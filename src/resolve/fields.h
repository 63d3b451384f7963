#pragma once

// A table's columns as fields, and their Vars.

#include "src/resolve/context.h"

namespace guard::resolve {

Range& range_over(Context& context, Table& table, std::string_view name);

Field field_of(Table& table, const catalog::Column& column, Range* range = nullptr);
// The same column in a parent, partition or content table.
Field counterpart(const Context& context, Table& table, const Field& field);
// What a column of a view is in the view's query, or null.
const Field* beneath_view(const Table& view, const catalog::Column* column);
std::string_view stored_name(const Field& field);

Var var_of(Context& context, Table& table, std::string_view column);
// Makes it the field as an expression sees it now: with its Var, and nullable past an outer join.
void make_current(Context& context, Field& field);
// A Var for one reference to a field of a CTE or view.
Var refer_to(Context& context, Shared& shared, size_t field);

}  // namespace guard::resolve
