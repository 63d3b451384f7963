#pragma once

#include <string_view>
#include <vector>

#include "src/base/span.h"

namespace guard::report {

// What an excerpt must not show: the value after `literal`, and the password in any URL. In order, and disjoint.
// It reads the text rather than its tree, since a secret is no less one in a comment or beside a syntax error.
std::vector<Span> find_secrets(std::string_view text);

}  // namespace guard::report
