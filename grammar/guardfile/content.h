#pragma once

#include <span>

#include "grammar/guardfile/reporter.h"
#include "src/base/files.h"
#include "src/model/guardfile.h"

namespace guard::guardfile {

// The siblings that need nothing of the grants: texts, apps, the rate limit, headers and credentials.
// Gives the names of the `oauth2-client` nodes.
UniqueNames read_content(std::span<const Node> siblings, Files& files, Guardfile& guardfile, Reporter& report);

}  // namespace guard::guardfile
