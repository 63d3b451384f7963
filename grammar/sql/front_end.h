#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "grammar/sql/tree/arena.h"
#include "grammar/sql/tree/parsed.h"
#include "src/base/dialect.h"

namespace guard::sql {

// Parses exactly one query or write. The tree may point into `text`.
Parsed parse(Dialect dialect, std::string_view text, Arena& arena);

// The tokens of `text`, without comments, as far as it can be read.
std::vector<Token> tokenize(Dialect dialect, std::string_view text);

// Widens an empty span to the token or dotted name that starts there.
Span exact_span(Dialect dialect, std::string_view text, Span span);
Span exact_span(std::string_view text, std::span<const Token> tokens, Span span);

// Such as "PostgreSQL 15.1".
std::string grammar_version(Dialect dialect);

}  // namespace guard::sql
