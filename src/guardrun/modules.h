#pragma once

// The parts of guardrun that need large libraries are modules, so that a run loads only what it uses. They lie beside
// the program itself, and nothing in a manifest or the environment can name another folder.

#include <string>
#include <tl/expected.hpp>

#include "src/drivers/driver.h"
#include "src/guardrun/http_transport.h"

namespace guard {

tl::expected<Driver, std::string> load_driver(Dialect dialect);
tl::expected<HttpTransport, std::string> load_http_transport();

}  // namespace guard
