#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "grammar/sql/tree/arena.h"
#include "grammar/sql/tree/parsed.h"
#include "src/base/dialect.h"

// MySQL and MariaDB.
namespace guard::sql::mysql {

// `text` is UTF-8 without a NUL, and within limits::statement_bytes.
Parsed parse(Dialect dialect, std::string_view text, Arena& arena);
std::vector<Token> tokenize(Dialect dialect, std::string_view text);
std::string grammar_version(Dialect dialect);

}  // namespace guard::sql::mysql
