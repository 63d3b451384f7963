#pragma once

// Queries that go with a tool's statement, in its round trip, to learn what its own result does not tell.

#include "src/drivers/postgres/session.h"

namespace guard::postgres_driver {

// For a tool whose command tag leaves writes out: those in a CTE or a function. It gives the rows that this backend has
// written so far, to be read before and after, or NULL where the server does not count them.
std::optional<Query> write_counter(const manifest::Tool& tool);

// For a tool that packs whole rows into one value, where a new column would not show in the result's shape. It gives a
// row for each table that has gained a column.
std::optional<Query> widening_probe(const manifest::Manifest& manifest, const manifest::Tool& tool);

}  // namespace guard::postgres_driver
