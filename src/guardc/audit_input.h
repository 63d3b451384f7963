#pragma once

#include <variant>

#include "src/audit/subject.h"
#include "src/guardc/command.h"

namespace guard::cli {

struct AuditFile {
  std::string path;
  std::variant<std::string, manifest::Verified> content;  // a guardfile's text, or a manifest
};
using AuditInput = tl::expected<AuditFile, std::string>;

// It reports nothing, so that two may be read at once.
AuditInput read_audit_input(const std::string& path);

// Compiles a guardfile in memory. The error has been reported.
tl::expected<audit::Subject, Exit> open_subject(AuditInput input, const compile::Outside& outside);

}  // namespace guard::cli
