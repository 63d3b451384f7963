#pragma once

// Holds nodes to the table: names, counts, arguments, properties and blocks. The readers that run afterwards pass
// over whatever this refuses.

#include <span>

#include "grammar/guardfile/nodes.h"
#include "grammar/guardfile/reporter.h"

namespace guard::guardfile {

// With all that its block holds.
void check_shape(Node node, const NodeSpec& spec, Reporter& report);
// Without its block.
void check_head(Node node, const NodeSpec& spec, Reporter& report);
// Nodes that stand in one place, perhaps of several files. Those named `left_out` are only counted.
void check_shapes(std::span<const Node> nodes, Place place, std::string_view left_out, Reporter& report);

void report_missing_child(Node parent, const NodeSpec& child, Reporter& report);

}  // namespace guard::guardfile
