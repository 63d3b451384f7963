#pragma once

// The parts of the language's rules that need a statement's reach.

#include "checks/checks.h"

namespace guard::checks {

void check_cached_write(const Subject& subject, Findings& findings);
void check_loads_in_umbra(const Subject& subject, Findings& findings);

}  // namespace guard::checks
