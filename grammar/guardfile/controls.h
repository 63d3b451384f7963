#pragma once

#include <span>

#include "grammar/guardfile/reporter.h"
#include "src/model/guardfile.h"

namespace guard::guardfile {

inline bool is_control(Node node) { return node.name() == "policy" || node.name() == "schema"; }

// Reads the `policy` and `schema` nodes among these.
Controls controls_among(std::span<const Node> nodes, Reporter& report);

}  // namespace guard::guardfile
