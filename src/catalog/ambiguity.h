#pragma once

// What follows from not knowing which of the default search paths a file started with.

#include "src/catalog/session.h"

namespace guard::catalog {

// If the change could bear on either of two namesakes, marks those that it may replace, and gives it as a statement
// that cannot be read, to be carried out in its place.
std::optional<ddl::Change> doubt_if_ambiguous(const Session& session, const ddl::Change& change);

// For what a statement has just created under a name with no schema: where else it may have landed.
std::vector<std::string> other_homes(const Session& session, sql::Path name);

}  // namespace guard::catalog
