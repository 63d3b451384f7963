#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "grammar/sql/tree/arena.h"
#include "grammar/sql/tree/parsed.h"

namespace guard::sql::sqlite {

// `text` is UTF-8 without a NUL, and within limits::statement_bytes.
Parsed parse(std::string_view text, Arena& arena);
std::vector<Token> tokenize(std::string_view text);
std::string grammar_version();

}  // namespace guard::sql::sqlite
