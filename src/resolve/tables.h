#pragma once

// Records uses of tables and their columns, and follows them into views, generated columns and partitions.

#include "src/resolve/context.h"

namespace guard::resolve {

// Finds the table, and reports it if there is none. The range then takes any column, so that one slip is one finding.
Range& open_range(Context& context, sql::Path name, const sql::Alias& alias, bool only);

Table& open_table(Context& context, const catalog::Relation& relation, Span span);
// The same table, for other rows of it: those that an upsert or a REPLACE collides with.
Table& open_other_rows(Context& context, const Table& table, Span span);
Range& range_over(Context& context, Table& table, std::string_view name);

// The first write to a statement's own target takes the place of its read.
void record_op(Context& context, Table& table, TableOp op, Span span);
void record_column(Context& context, const Table& table, const Field& field, ColumnOp op, Touch touch);

// A stored field with no name is any column of its table.
void read_field(Context& context, const Field& field, Touch touch);
void lock_range(Context& context, Range& range, const sql::RowLock& lock);

Field field_of(Table& table, const catalog::Column& column);
// The same column in a parent, partition or content table.
Field counterpart(const Context& context, Table& table, const Field& field);
// What a column of a view is in the view's query, or null.
const Field* beneath_view(const Table& view, const catalog::Column* column);
std::string_view stored_name(const Field& field);

Var var_of(Context& context, Table& table, std::string_view column);
// A Var for one reference to a field of a CTE or view.
Var refer_to(Context& context, Shared& shared, size_t field);

Step view_step(const catalog::Relation& view);
Step kin_step(const catalog::Relation& kin);
Step content_step(const catalog::Relation& relation);

inline constexpr std::string_view rewrite_the_migration =
    "write that statement so that it can be read, or give `schema` a dump of the database instead";

}  // namespace guard::resolve
