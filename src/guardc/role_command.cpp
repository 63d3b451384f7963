#include "src/guardc/role_command.h"

#include "src/guardc/audit_input.h"

namespace guard::cli {

Exit run(const RoleOptions& options) {
  const auto subject = open_subject(read_audit_input(options.file), options.outside);
  if (!subject) return subject.error();
  const auto script = audit::role_script(*subject->manifest, options.grantee);
  if (!script) {
    for (const std::string& reason : script.error()) complain(reason);
    return Exit::Trouble;
  }
  for (const std::string& warning : script->warnings) complain("warning: " + warning);
  print(script->sql);
  return Exit::Clean;
}

}  // namespace guard::cli
