#pragma once

#include "src/drivers/mysql/session.h"

namespace guard::mysql_driver {

// Whether every table that the tool can write is known to have transactions. The server is asked, as a table's engine
// can change at any time, and the answer is no where it cannot say.
bool can_roll_back(const Session& session, const manifest::Manifest& manifest, const manifest::Tool& tool);

}  // namespace guard::mysql_driver
