#pragma once

#include "src/compile/freeze_builder.h"

namespace guard::compile {

// What `expose-schema` shows: the columns that a statement could read, and the tables that have any.
ListOf<manifest::ExposedTable> add_exposed_tables(Builder& builder, const Analysis& analysis);

}  // namespace guard::compile
