#pragma once

#include "src/audit/subject.h"
#include "src/guardc/command.h"

namespace guard::cli {

// Opens a manifest, or compiles a guardfile in memory. The error has been reported.
tl::expected<audit::Subject, Exit> open_subject(const std::string& path, const compile::Outside& outside);

}  // namespace guard::cli
