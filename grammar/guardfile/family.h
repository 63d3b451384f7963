#pragma once

#include <optional>

#include "grammar/guardfile/reporter.h"

namespace guard::guardfile {

// The family that a file belongs to, if that is not ours, and the sign of it.
std::optional<Located<std::string_view>> other_family(Node root);

}  // namespace guard::guardfile
