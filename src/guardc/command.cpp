#include "src/guardc/command.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "src/report/printable.h"

namespace guard::cli {
namespace {

void write_to(Stream stream, std::string_view text) {
  if (stream == Stream::Output) return print(text);
  std::fwrite(text.data(), 1, text.size(), stderr);
}

bool wants_colour(Stream stream) {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::string_view(value != nullptr ? value : "");
  };
  return ::isatty(static_cast<int>(stream)) != 0 && variable("NO_COLOR").empty() && variable("TERM") != "dumb";
}

void deny_warnings(Diagnostics& diagnostics) {
  for (Diagnostic& finding : diagnostics) {
    if (finding.severity != Severity::Warning) continue;
    finding.severity = Severity::Error;
    finding.related.push_back({.message = "this warning is an error under --deny-warnings"});
  }
}

}  // namespace

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
}

void complain(std::string_view message) {
  write_to(Stream::Error, fmt::format("guardc: {}\n", report::printable(message)));
}

Exit trouble(std::string_view message) {
  complain(message);
  return Exit::Trouble;
}

Exit report_findings(Diagnostics diagnostics, const Reporting& reporting, Stream stream,
                     std::optional<report::Totals> totals) {
  if (reporting.deny_warnings) deny_warnings(diagnostics);
  compile::put_in_order(diagnostics);

  for (const Diagnostic& finding : diagnostics) {
    // With no location, it is about a path on the command line.
    if (finding.rule == "missing-schema" && !finding.location) return trouble(finding.message);
  }
  report::write(reporting.format, {diagnostics, totals, wants_colour(stream)},
                [stream](std::string_view text) { write_to(stream, text); });
  // These two keep to one finding a line on standard output.
  if (totals && (reporting.format == report::Format::Short || reporting.format == report::Format::Github)) {
    write_to(Stream::Error, report::summary(diagnostics, *totals) + "\n");
  }
  return has_errors(diagnostics) ? Exit::Refused : Exit::Clean;
}

tl::expected<Checked, Exit> check_guardfile(const std::string& path, const compile::Outside& outside,
                                            const Reporting& reporting, std::optional<std::string> text) {
  Checked checked{.files = std::make_unique<Files>()};
  if (text) checked.files->overlay(path, std::move(*text));
  auto analyzer = compile::Analyzer::create(*checked.files, outside);
  if (!analyzer) return tl::unexpected(trouble(analyzer.error()));
  checked.analyzer = std::move(*analyzer);
  const auto source = checked.files->read(path);
  if (!source) return tl::unexpected(trouble(fmt::format("cannot read {}: {}", path, source.error())));

  checked.analysis =
      checked.analyzer->analyze(**source, guardfile::Found::Named, compile::Keep::Reaches, *checked.files);
  Diagnostics& findings = checked.analysis.diagnostics;
  compile::append(findings, checked.analyzer->shared_diagnostics());
  if (checked.analysis.refused || (reporting.deny_warnings && !findings.empty())) {
    return tl::unexpected(std::max(Exit::Refused, report_findings(std::move(findings), reporting, Stream::Error)));
  }
  if (!checked.analysis.is_guardfile) return tl::unexpected(trouble(fmt::format("{} is not a guardfile", path)));
  return checked;
}

}  // namespace guard::cli
