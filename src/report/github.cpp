// Workflow commands, which GitHub Actions shows as annotations.

#include <fmt/core.h>

#include "src/report/formats.h"
#include "src/report/positions.h"
#include "src/report/printable.h"

namespace guard::report {
namespace {

// printable() leaves no line break, which would start another command.
std::string escaped(std::string_view text, std::string_view special = "%") {
  std::string out;
  for (const char c : printable(text)) {
    if (special.find(c) == std::string_view::npos) {
      out += c;
    } else {
      out += fmt::format("%{:02X}", static_cast<int>(c));
    }
  }
  return out;
}

}  // namespace

void write_github(const Report& report, Output& out) {
  constexpr std::string_view line_break = "%0A";
  Positions positions;
  for (const Diagnostic& finding : report.diagnostics) {
    out << "::" << name_of(finding.severity) << " ";
    if (finding.location) {
      const auto [start, end] = positions.of(finding.location);
      out << "file=" << escaped(path_of(finding.location), "%:,") << ",line=" << start.line << ",endLine=" << end.line;
      // GitHub takes no columns on a range of several lines.
      if (start.line == end.line) out << ",col=" << start.column << ",endColumn=" << end.column;
      out << ",";
    }
    out << "title=" << finding.rule << "::" << escaped(finding.message);
    for (const Related& related : finding.related) {
      out << line_break;
      if (related.location) {
        out << escaped(path_of(related.location)) << ":" << positions.of(related.location).start.line << ": ";
      }
      out << escaped(related.message);
    }
    if (!finding.help.empty()) out << line_break << "help: " << escaped(finding.help);
    out << "\n";
  }
}

}  // namespace guard::report
