#pragma once

#include <string>
#include <string_view>

namespace guard::sql::postgres {

// Respells what PostgreSQL 16 to 18 added to schema scripts so that our grammar reads it, with the same tables,
// columns and reach. Only for a statement that did not parse as it stood, and never for a tool's.
std::string in_older_syntax(std::string_view statement);

}  // namespace guard::sql::postgres
