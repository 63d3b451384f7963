#pragma once

#include "src/drivers/postgres/session.h"

namespace guard::postgres_driver {

Fallible<Credential> read_credential(Session& session);

}  // namespace guard::postgres_driver
