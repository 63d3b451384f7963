#pragma once

// The nodes that describe JSON: the fields of a query, a body or a result, and the keys of `set`.

#include "grammar/guardfile/reporter.h"

namespace guard::guardfile {

bool is_body_field(Node node);
void check_body_field(Node field, Reporter& report);
void check_query_field(Node field, Reporter& report);
// Adds the keys in the node's block to `keys`.
void check_fixed_keys(Node node, UniqueNames& keys, Reporter& report);

}  // namespace guard::guardfile
