#pragma once

// What a write sets off: the tables beneath a view, partitions, triggers and foreign keys.

#include "src/resolve/context.h"

namespace guard::resolve {

// One column that a write sets.
struct Written {
  Field field;
  Touch touch;
  Var incoming = no_var;  // of its new value
  bool defaulted = false;
};

struct Change {
  TableOp op = TableOp::Insert;
  std::span<const Written> columns;
  Span span;
};

Vec<Written> written_to(const Context& context, const Table* table, std::span<const Written> columns);

void write_table(Context& context, Table& table, const Change& change);

// A REPLACE deletes the rows that it collides with, and whatever they held.
void erase_rows(Context& context, Table& table, Span span);

}  // namespace guard::resolve
