#pragma once

#include "grammar/kdl/document.h"
#include "src/base/diagnostic.h"

namespace guard::kdl {

inline constexpr std::string_view syntax_rule = "kdl-syntax";
inline constexpr std::string_view version_one_rule = "kdl-v1";

// Reads KDL 2, where `required=`, `raw=` and `keyed=` may take a bare boolean; failing that KDL 1, with a warning.
// Failing both it reports each KDL 2 fault, and the document holds whatever could be read.
Document parse(const Source& source, Diagnostics& diagnostics);

}  // namespace guard::kdl
