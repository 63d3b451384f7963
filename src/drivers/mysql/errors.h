#pragma once

#include "src/drivers/failure.h"

namespace guard::mysql_driver {

Failure failure_of(unsigned number, std::string_view sqlstate, std::string_view message, uint64_t timeout_ms);
tl::unexpected<Failure> failure_to_connect(unsigned number);
// Whether the error leaves the session lost, or in doubt.
bool ends_session(unsigned number);

}  // namespace guard::mysql_driver
