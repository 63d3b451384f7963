#pragma once

#include <sqlite3.h>

#include "src/drivers/failure.h"

namespace guard::sqlite_driver {

Failure stayed_locked();
Failure last_failure(sqlite3* database, uint64_t timeout_ms);

}  // namespace guard::sqlite_driver
