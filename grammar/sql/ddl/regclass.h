#pragma once

#include <string_view>

#include "grammar/sql/tree/arena.h"
#include "grammar/sql/tree/qualified_name.h"

namespace guard::sql::ddl {

// The name in a constant such as 'app."Ids"', which PostgreSQL reads as it does one in a statement.
QualifiedName name_in_string(std::string_view text, Arena& arena);

const Expr* without_casts(const Expr* expression);

}  // namespace guard::sql::ddl
