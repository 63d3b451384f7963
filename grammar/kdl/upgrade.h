#pragma once

#include "grammar/kdl/document.h"
#include "src/base/diagnostic.h"

namespace guard::kdl {

// The edits, in order, that respell the keywords and strings of a KDL 1 document for KDL 2.
std::vector<Edit> upgrade_edits(const Document& document);

}  // namespace guard::kdl
