#pragma once

#include <libpq-fe.h>

#include "src/drivers/failure.h"

namespace guard::postgres_driver {

std::string_view sqlstate_of(const PGresult* error);
Failure failure_of(const PGresult* error, uint64_t timeout_ms);
tl::unexpected<Failure> failure_to_connect(const PGconn* connection);

}  // namespace guard::postgres_driver
