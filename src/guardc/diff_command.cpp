#include "src/guardc/diff_command.h"

#include "src/base/parallel.h"
#include "src/guardc/audit_input.h"

namespace guard::cli {

Exit run(const DiffOptions& options) {
  compile::Outside old_outside = options.old_outside;
  if (old_outside.policy_path.empty()) old_outside.policy_path = options.outside.policy_path;
  if (old_outside.schema_paths.empty()) old_outside.schema_paths = options.outside.schema_paths;

  // Most of a diff of two manifests goes into checking their digests.
  std::array<AuditInput, 2> inputs;
  parallel_for(inputs.size(), 1, [&](size_t side) {
    inputs.at(side) = read_audit_input(side == 0 ? options.old_file : options.new_file);
  });
  const auto before = open_subject(std::move(inputs[0]), old_outside);
  if (!before) return before.error();
  const auto after = open_subject(std::move(inputs[1]), options.outside);
  if (!after) return after.error();

  const audit::Diff diff = audit::compare(*before, *after);
  print(audit::render(diff, options.format));
  const bool refused =
      diff.count(audit::Verdict::Widened) > 0 || (options.deny_review && diff.count(audit::Verdict::Review) > 0);
  return refused ? Exit::Refused : Exit::Clean;
}

}  // namespace guard::cli
