#pragma once

#include "grammar/guardfile/grants.h"
#include "grammar/guardfile/inherit.h"

namespace guard::guardfile {

// The nodes of `wrap` that are not grants, and whether the grants have those that they need.
void read_wrap(const Merged& merged, std::span<const Grant> grants, const UniqueNames& clients, Guardfile& guardfile,
               Reporter& report);

}  // namespace guard::guardfile
