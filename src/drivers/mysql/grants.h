#pragma once

#include "src/drivers/driver.h"

namespace guard::mysql_driver {

// Adds what one line of SHOW GRANTS gives. The rest of the line, which can hold a password hash, is left behind.
void add_grant(std::string_view line, Credential& credential);

}  // namespace guard::mysql_driver
