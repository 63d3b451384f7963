#pragma once

#include "grammar/guardfile/reporter.h"
#include "src/model/guardfile.h"

namespace guard::guardfile {

// Gives a Param even for a faulty node, so that the later ones keep their placeholders.
Param read_param(Node node, const UniqueNames& clients, Reporter& report);

}  // namespace guard::guardfile
