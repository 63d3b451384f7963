#pragma once

#include "src/drivers/driver.h"

namespace guard::sqlite_driver {

extern const Driver driver;

}  // namespace guard::sqlite_driver
