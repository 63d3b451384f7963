#pragma once

// All that the audit commands print as JSON. docs/audit.md describes the keys.

#include <string>

#include "src/audit/diff.h"
#include "src/audit/subject.h"
#include "src/audit/who_reaches.h"

namespace guard::audit {

void print_json(const Subject& subject, Print print);
std::string to_json(const Reachers& reachers);
std::string to_json(const Diff& diff);

}  // namespace guard::audit
