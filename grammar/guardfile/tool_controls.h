#pragma once

#include "grammar/guardfile/grants.h"
#include "grammar/guardfile/inherit.h"
#include "src/model/policy_set.h"

namespace guard::guardfile {

// Checks that every served tool has a name of its own, then the siblings that name a tool.
void read_tool_controls(const Merged& merged, std::span<const Grant> grants, const UniqueNames& clients,
                        const PolicySet& policy, Guardfile& guardfile, Reporter& report);

}  // namespace guard::guardfile
