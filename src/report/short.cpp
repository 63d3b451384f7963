#include "src/report/formats.h"
#include "src/report/positions.h"

namespace guard::report {

void write_short(const Report& report, Output& out) {
  Positions positions;
  for (const Diagnostic& finding : report.diagnostics) {
    if (finding.location) {
      const Position start = positions.at(*finding.location.source, finding.location.span.begin);
      out.printable(path_of(finding.location)) << ":" << start.line << ":" << start.column << ": ";
    }
    out << name_of(finding.severity) << "[" << finding.rule << "]: ";
    out.printable(finding.message) << "\n";
  }
}

}  // namespace guard::report
