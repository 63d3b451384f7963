#pragma once

#include "src/audit/subject.h"

namespace guard::audit {

// A table of tools against tables, then each tool in full, then the server's settings.
void print_text(const Subject& subject, Print print);

}  // namespace guard::audit
