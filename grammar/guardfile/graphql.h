#pragma once

#include "grammar/guardfile/reporter.h"

namespace guard::guardfile {

// Checks a `graphql` node, if it is not null, and gives the variables of its document.
std::vector<Located<std::string_view>> read_graphql(Node graphql, Reporter& report);

}  // namespace guard::guardfile
