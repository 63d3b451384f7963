#include "src/guardc/diff_command.h"

#include "src/guardc/audit_input.h"

namespace guard::cli {

Exit run(const DiffOptions& options) {
  compile::Outside old_outside = options.old_outside;
  if (old_outside.policy_path.empty()) old_outside.policy_path = options.outside.policy_path;
  if (old_outside.schema_paths.empty()) old_outside.schema_paths = options.outside.schema_paths;

  const auto before = open_subject(options.old_file, old_outside);
  if (!before) return before.error();
  const auto after = open_subject(options.new_file, options.outside);
  if (!after) return after.error();

  const audit::Diff diff = audit::compare(*before, *after);
  print(audit::render(diff, options.format));
  const bool refused =
      diff.count(audit::Verdict::Widened) > 0 || (options.deny_review && diff.count(audit::Verdict::Review) > 0);
  return refused ? Exit::Refused : Exit::Clean;
}

}  // namespace guard::cli
