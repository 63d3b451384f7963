#pragma once

// The routines with DDL in them that PostgreSQL may run without a script calling them outright.

#include "src/catalog/store.h"

namespace guard::catalog {

// Whether a change in a routine does something to the schema itself, and does not only lead to others.
bool bears_on_schema(const ddl::Change& change);
bool holds_ddl(const ddl::Code& code);

// Through triggers, rules, views, cascades and calls, at any depth. It goes by words, and so errs towards too many.
std::vector<const StoredFunction*> ddl_routines_set_off(Store& store, ddl::Write write);
std::vector<const StoredFunction*> ddl_routines_set_off(Store& store, sql::Path function);

}  // namespace guard::catalog
