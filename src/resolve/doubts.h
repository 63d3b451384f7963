#pragma once

// Names that are taken to be found, so that what they could reach is judged, although the server may not find them.

#include "src/resolve/names.h"

namespace guard::resolve {

// Of a table or alias that `written` was matched with.
void doubt_spelling(Context& context, const sql::Name& written, std::string_view declared);
// `lookup` has a candidate.
void doubt_column(Context& context, sql::Path path, const Lookup& lookup, const Scope& scope);

}  // namespace guard::resolve
