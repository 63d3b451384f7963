#pragma once

#include <optional>
#include <string_view>

#include "grammar/sql/tree/parsed.h"

// The installed libsqlite3, as a second judge of syntax.
namespace guard::sql::sqlite {

// Must come before the program's first other call of libsqlite3. It turns off a lock that every allocation would take.
void configure_library();

// Why the library's own grammar refuses `text`, which must be one query or write. Nothing is run.
std::optional<Fault> library_objection(std::string_view text);

}  // namespace guard::sql::sqlite
