#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "grammar/sql/descent/parser.h"
#include "grammar/sql/tree/arena.h"
#include "grammar/sql/tree/parsed.h"

namespace guard::sql::sqlite {

// `text` is UTF-8 without a NUL, and within limits::statement_bytes.
Parsed parse(std::string_view text, Arena& arena);
std::vector<Token> tokenize(std::string_view text);
std::string grammar_version();

// A parser over a schema file of any size. Its first statement is lexed by the first next_statement().
std::unique_ptr<descent::Parser> open_script(std::string_view text, Arena& arena);

}  // namespace guard::sql::sqlite
