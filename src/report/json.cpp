#include "src/report/formats.h"
#include "src/report/positions.h"

namespace guard::report {
namespace {

class JsonWriter {
 public:
  explicit JsonWriter(Output& out) : out_(out) {}

  void write(const Diagnostic& finding) {
    open_place(finding.location);
    member("severity", name_of(finding.severity));
    member("rule", finding.rule);
    member("message", finding.message);
    if (!finding.label.empty()) member("label", finding.label);
    if (!finding.help.empty()) member("help", finding.help);
    if (!finding.related.empty()) places("related", finding.related, "message", &Related::message);
    if (finding.fix) {
      out_ << R"(, "fix": {"safe": )" << (finding.fix->safe ? "true" : "false");
      member("title", finding.fix->title);
      places("edits", finding.fix->edits, "replacement", &Edit::replacement);
      out_ << "}";
    }
    out_ << "}";
  }

 private:
  void member(std::string_view key, std::string_view text) { (out_ << ", \"" << key << "\": ").json(text); }

  void open_place(const Location& location) {
    const auto [start, end] = positions_.of(location);
    (out_ << R"({"file": )").json(path_of(location));
    out_ << R"(, "line": )" << start.line << R"(, "column": )" << start.column;
    out_ << R"(, "end_line": )" << end.line << R"(, "end_column": )" << end.column;
  }

  template <class Place>
  void places(std::string_view key, const std::vector<Place>& list, std::string_view text_key,
              std::string Place::* text) {
    out_ << ", \"" << key << "\": [";
    for (const Place& place : list) {
      if (&place != &list.front()) out_ << ", ";
      open_place(place.location);
      member(text_key, place.*text);
      out_ << "}";
    }
    out_ << "]";
  }

  Output& out_;
  Positions positions_;
};

}  // namespace

void write_json(const Report& report, Output& out) {
  JsonWriter writer(out);
  out << R"({"diagnostics": [)";
  for (const Diagnostic& finding : report.diagnostics) {
    out << (&finding == &report.diagnostics.front() ? "\n  " : ",\n  ");
    writer.write(finding);
  }
  out << (report.diagnostics.empty() ? "]" : "\n]");
  if (report.totals) {
    out << R"(, "summary": {"errors": )" << count_of(Severity::Error, report.diagnostics);
    out << R"(, "warnings": )" << count_of(Severity::Warning, report.diagnostics);
    out << R"(, "files": )" << report.totals->files << R"(, "tools": )" << report.totals->tools;
    out << R"(, "fixed": )" << report.totals->fixed << "}";
  }
  out << "}\n";
}

}  // namespace guard::report
