#pragma once

#include "grammar/guardfile/reporter.h"
#include "src/model/guardfile.h"

namespace guard::guardfile {

// Reads each `// guardc-allow RULE: reason`. It covers the node that starts on its line, or else the one after it.
void read_waivers(const kdl::Document& document, std::vector<Waiver>& waivers, Reporter& report);

}  // namespace guard::guardfile
