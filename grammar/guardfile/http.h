#pragma once

#include "grammar/guardfile/grants.h"

namespace guard::guardfile {

// Checks a `can` that has no `sql`, and fills in its kind and inputs.
void read_http_grant(Grant& grant, Reporter& report);

// `fail-when` and `returns`, which a grant of any kind may have.
void check_result_handling(Node grant, Reporter& report);
std::vector<Value> returned_keys(Node returns);

}  // namespace guard::guardfile
