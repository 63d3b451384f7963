#include "src/guardc/inspect_command.h"

#include "src/audit/inspect.h"
#include "src/audit/json_output.h"
#include "src/guardc/audit_input.h"

namespace guard::cli {

Exit run(const InspectOptions& options) {
  const auto subject = open_subject(read_audit_input(options.file), options.outside);
  if (!subject) return subject.error();
  if (!options.who_reaches.empty()) {
    const audit::Reachers reachers = audit::who_reaches(*subject->manifest, options.who_reaches);
    print(options.json ? to_json(reachers) : to_text(reachers));
  } else if (options.json) {
    print_json(*subject, print);
  } else {
    print_text(*subject, print);
  }
  return Exit::Clean;
}

}  // namespace guard::cli
