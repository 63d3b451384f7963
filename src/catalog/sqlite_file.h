#pragma once

#include <string>
#include <tl/expected.hpp>

namespace guard::catalog {

bool is_sqlite_database(const std::string& path);

// The statements that define a database, as `.schema` prints them. Nothing is written, in the file or beside it.
tl::expected<std::string, std::string> sqlite_schema_text(const std::string& path);

}  // namespace guard::catalog
