#include "src/report/excerpts.h"
#include "src/report/formats.h"
#include "src/report/positions.h"
#include "src/report/printable.h"

namespace guard::report {
namespace {

struct Palette {
  std::string_view error, warning, success, frame, bold, reset;
};

constexpr Palette ansi = {"\x1b[1;31m", "\x1b[1;33m", "\x1b[1;32m", "\x1b[1;34m", "\x1b[1m", "\x1b[0m"};

// How one place is pointed at.
struct Pointer {
  std::string_view arrow;
  char underline;
  std::string_view colour;
  std::string_view label;
};

class HumanWriter {
 public:
  HumanWriter(Output& out, const Palette& palette) : out_(out), palette_(palette) {}

  void write(const Diagnostic& finding) {
    const std::string_view colour = finding.severity == Severity::Error ? palette_.error : palette_.warning;
    out_ << colour << name_of(finding.severity) << "[" << finding.rule << "]" << palette_.reset << palette_.bold
         << ": ";
    out_.printable(finding.message) << palette_.reset << "\n";

    gutter_ = digits_for(finding.location);
    for (const Related& related : finding.related) gutter_ = std::max(gutter_, digits_for(related.location));
    if (finding.location) place(finding.location, {"--> ", '^', colour, finding.label});
    for (const Related& related : finding.related) {
      if (related.location) place(related.location, {"::: ", '-', palette_.frame, related.message});
    }
    for (const Related& related : finding.related) {
      if (!related.location) footnote("note", related.message);
    }
    footnote("help", finding.help);
    if (finding.fix && finding.fix->safe) footnote("note", "`guardc check --fix` can fix this");
    out_ << "\n";
  }

 private:
  static size_t digits_for(const Location& location) {
    return location ? std::to_string(location.source->line_of(location.span.end) + 1).size() : 1;
  }

  void margin(std::string_view number = "") {
    (out_ << palette_.frame).repeat(gutter_ - number.size(), ' ') << number << " |" << palette_.reset;
  }

  void place(const Location& location, const Pointer& pointer) {
    const Position start = positions_.at(*location.source, location.span.begin);
    out_.repeat(gutter_, ' ') << palette_.frame << pointer.arrow << palette_.reset;
    out_.printable(path_of(location)) << ":" << start.line << ":" << start.column << "\n";
    margin();
    out_ << "\n";
    const std::vector<ExcerptLine> lines = excerpts_.of(location);
    uint32_t expected = lines.front().number;
    for (const ExcerptLine& line : lines) {
      if (line.number != expected) out_ << palette_.frame << "..." << palette_.reset << "\n";
      expected = line.number + 1;
      source_line(line, pointer, &line == &lines.back());
    }
  }

  void source_line(const ExcerptLine& line, const Pointer& pointer, bool last) {
    margin(std::to_string(line.number));
    const bool blank = line.before.empty() && line.marked.empty() && line.after.empty();
    out_ << (blank ? "" : " ") << line.before << line.marked << line.after << "\n";
    if (line.marked.empty() && !last) return;
    margin();
    out_.repeat(1 + cell_width(line.before), ' ') << pointer.colour;
    out_.repeat(std::max<size_t>(cell_width(line.marked), 1), pointer.underline);
    if (last && !pointer.label.empty()) (out_ << " ").printable(pointer.label);
    out_ << palette_.reset << "\n";
  }

  // Every line starts with the same mark, so that quoted text cannot pass for a line of output.
  void footnote(std::string_view kind, std::string_view text) {
    for (bool first = true; !text.empty(); first = false) {
      const std::string_view line = text.substr(0, text.find('\n'));
      text.remove_prefix(std::min(line.size() + 1, text.size()));
      out_.repeat(gutter_ + 1, ' ') << palette_.frame << "= " << palette_.reset;
      if (first) {
        out_ << palette_.bold << kind << palette_.reset << ": ";
      } else {
        out_.repeat(kind.size() + 2, ' ');
      }
      out_.printable(line) << "\n";
    }
  }

  Output& out_;
  Palette palette_;
  Positions positions_;
  Excerpts excerpts_;
  size_t gutter_ = 1;
};

}  // namespace

void write_human(const Report& report, Output& out) {
  const Palette palette = report.colour ? ansi : Palette{};
  HumanWriter writer(out, palette);
  for (const Diagnostic& finding : report.diagnostics) writer.write(finding);
  if (!report.totals) return;
  out << (has_errors(report.diagnostics) ? palette.error : palette.success)
      << summary(report.diagnostics, *report.totals) << palette.reset << "\n";
}

}  // namespace guard::report
