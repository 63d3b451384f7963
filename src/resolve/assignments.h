#pragma once

// The parts that writes share: the columns that they set, the rows that they collide with, and RETURNING.

#include "src/resolve/consequences.h"
#include "src/resolve/context.h"

namespace guard::resolve {

// Writes the SET list to whichever of `targets` it names, with its values resolved in `scope`.
void assign(Context& context, sql::List<sql::Assignment> assignments, std::span<Range* const> targets, Scope& scope,
            sql::OnConflict on_conflict, Span span);

// Inserts rows of values that are resolved already. With no `names`, they fill the table's columns in order.
struct NewRows {
  sql::List<sql::Name> names;
  Vec<Vec<Value>> rows;
  bool width_known = true;
  sql::List<sql::Exprs> listed;  // the rows as written, if they are
};
Vec<Written> insert_rows(Context& context, Range& target, const NewRows& rows, Span span);

// The rows that a write may collide with on any unique key. They share with `table` the columns that every key has.
Table& colliding_rows(Context& context, Table& table, const Change& change);
// Deletes them, if the statement or a key of its table says to replace.
bool replace_on_conflict(Context& context, Table& table, const Change& change, sql::OnConflict stated);

Shape& resolve_returning(Context& context, sql::List<sql::Output> outputs, Range& target, Scope& block);

}  // namespace guard::resolve
