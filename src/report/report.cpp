#include "src/report/report.h"

#include <fmt/core.h>

#include "src/base/counted.h"
#include "src/base/json_string.h"
#include "src/report/formats.h"
#include "src/report/printable.h"

namespace guard::report {

Output& Output::printable(std::string_view text) {
  append_printable(pending_, text);
  return *this;
}

Output& Output::json(std::string_view text) {
  append_json_string(pending_, text);
  return *this;
}

Output& Output::repeat(size_t count, char c) {
  pending_.append(count, c);
  return *this;
}

void Output::flush() {
  sink_(pending_);
  pending_.clear();
}

size_t count_of(Severity severity, const Diagnostics& diagnostics) {
  return std::ranges::count(diagnostics, severity, &Diagnostic::severity);
}

std::string summary(const Diagnostics& diagnostics, const Totals& totals) {
  const size_t errors = count_of(Severity::Error, diagnostics);
  std::string line = errors > 0 ? "refused: " + counted(errors, "error") : "ok: no errors";
  if (const size_t warnings = diagnostics.size() - errors; warnings > 0) line += ", " + counted(warnings, "warning");
  line += fmt::format(" ({} in {})", counted(totals.tools, "tool"), counted(totals.files, "file"));
  if (totals.fixed > 0) line += fmt::format("; {} fixed", totals.fixed);
  const auto fixable =
      std::ranges::count_if(diagnostics, [](const auto& found) { return found.fix && found.fix->safe; });
  if (fixable > 0) line += fmt::format("; {} fixable with --fix", fixable);
  return line;
}

void write(Format format, const Report& report, const Sink& sink) {
  constexpr std::array writers = {write_human, write_short, write_json, write_sarif, write_github};
  static_assert(writers.size() == format_names.size());
  Output out(sink);
  writers.at(static_cast<size_t>(format))(report, out);
  out.flush();
}

}  // namespace guard::report
