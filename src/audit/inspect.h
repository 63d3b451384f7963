#pragma once

#include <string>

#include "src/audit/subject.h"

namespace guard::audit {

// A table of tools against tables, then each tool in full, then the server's settings.
std::string to_text(const Subject& subject);

}  // namespace guard::audit
