#pragma once

#include <string_view>

#include "grammar/sql/tree/parsed.h"

namespace guard::sql::postgres {

// libpg_query's error, with advice for the slips that people make. `position` counts characters from 1; 0 is nowhere.
Fault syntax_error(std::string_view text, std::string_view message, int position);

// For another driver's placeholder.
Fault foreign_placeholder(Span span, std::string_view written);

}  // namespace guard::sql::postgres
