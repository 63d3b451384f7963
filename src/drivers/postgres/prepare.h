#pragma once

#include "src/drivers/postgres/session.h"

namespace guard::postgres_driver {

// Prepares the tool's statement, unchanged, with a type for each param, and gives the server's description of it.
// Without a `name` nothing is kept on the server.
Fallible<Result> prepare(Session& session, const manifest::Tool& tool, const std::string& name);

std::vector<Oid> param_types_of(const PGresult* description);

}  // namespace guard::postgres_driver
