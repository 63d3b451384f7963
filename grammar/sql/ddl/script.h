#pragma once

#include <string_view>
#include <vector>

#include "grammar/sql/ddl/portion.h"
#include "src/base/dialect.h"

namespace guard::sql::ddl {

// Reads any text, of any size. It never fails: what it cannot read is an Unreadable change.
std::vector<Change> read_script(Dialect dialect, std::string_view text, Arena& arena);

// The same in portions, whose spans all count from the start of `text`. None rolls back the work of another.
std::vector<Portion> cut_script(Dialect dialect, std::string_view text);

// Whether it has a word that starts a statement which puts one object in another's place.
bool may_store_ddl(Write write);

}  // namespace guard::sql::ddl
