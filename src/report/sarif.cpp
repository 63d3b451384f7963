// SARIF 2.1.0, as code scanning services read it.

#include <fmt/core.h>

#include <cctype>
#include <map>

#include "checks/checks.h"
#include "src/base/text.h"
#include "src/report/excerpts.h"
#include "src/report/formats.h"
#include "src/report/positions.h"

namespace guard::report {
namespace {

std::string uri_of(std::string_view path) {
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const char c : path) {
    const auto byte = static_cast<unsigned char>(c);
    if (std::isalnum(byte) != 0 || std::string_view("/-._~").find(c) != std::string_view::npos) {
      uri += c;
    } else {
      uri += fmt::format("%{:02X}", byte);
    }
  }
  return uri;
}

// FNV-1a. std::hash may change between builds, and a fingerprint must not.
uint64_t stable_hash(std::string_view text) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return hash;
}

// In a message, `[text](target)` would be a link.
std::string without_links(std::string_view text) {
  std::string out;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text.substr(i).starts_with("](")) out += '\\';
    out += text[i];
  }
  return out;
}

class SarifWriter {
 public:
  explicit SarifWriter(Output& out) : out_(out) {}

  void write(const Diagnostics& diagnostics) {
    out_ << R"({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [{)" << "\n"
         << R"("tool": {"driver": {"name": "guardc", "version": ")" GUARD_VERSION R"(", "rules": [)";
    for (const checks::Rule* known : checks::all_rules()) {
      out_ << (rule_indices_.empty() ? "\n  " : ",\n  ");
      rule_indices_.emplace(known->name, rule_indices_.size());
      rule(*known);
    }
    out_ << "\n]}},\n" << R"("columnKind": "unicodeCodePoints", "results": [)";
    for (const Diagnostic& finding : diagnostics) {
      out_ << (&finding == &diagnostics.front() ? "\n  " : ",\n  ");
      result(finding);
    }
    out_ << "\n]}]}\n";
  }

 private:
  void text(std::string_view key, std::string_view content) {
    (out_ << "\"" << key << R"(": {"text": )").json(content) << "}";
  }

  void rule(const checks::Rule& rule) {
    (out_ << R"({"id": )").json(rule.name) << ", ";
    text("shortDescription", rule.summary);
    out_ << ", ";
    text("fullDescription", trim(rule.why));
    const auto why = trim(rule.why), example = trim(rule.example), fix = trim(rule.fix);
    (out_ << R"(, "help": {"text": )").json(fmt::format("{}\n\n{}\n\n{}", why, example, fix));
    (out_ << R"(, "markdown": )").json(fmt::format("{}\n\n```\n{}\n```\n\n{}", why, example, fix));
    out_ << R"(}, "defaultConfiguration": {"level": ")" << name_of(rule.severity) << R"("}})";
  }

  void region(const Location& location) {
    const auto [start, end] = positions_.of(location);
    out_ << R"({"startLine": )" << start.line << R"(, "startColumn": )" << start.column << R"(, "endLine": )"
         << end.line << R"(, "endColumn": )" << end.column << "}";
  }

  void physical_location(const Location& location) {
    out_ << R"("physicalLocation": {"artifactLocation": {"uri": ")" << uri_of(path_of(location)) << R"("}, "region": )";
    region(location);
    out_ << "}";
  }

  // From what the finding marks, not where, so that it survives lines added above and a change of indentation.
  std::string fingerprint(const Diagnostic& finding) {
    std::string identity = fmt::format("{}\n{}", finding.rule, path_of(finding.location));
    for (const ExcerptLine& line : excerpts_.of(finding.location)) {
      identity += fmt::format("\n{}\n{}\n{}", trim(line.before), line.marked, trim(line.after));
    }
    const uint64_t hash = stable_hash(identity);
    return fmt::format("{:016x}:{}", hash, ++occurrences_[hash]);
  }

  void result(const Diagnostic& finding) {
    (out_ << R"({"ruleId": )").json(finding.rule);
    if (const auto index = rule_indices_.find(finding.rule); index != rule_indices_.end()) {
      out_ << R"(, "ruleIndex": )" << index->second;
    }
    out_ << R"(, "level": ")" << name_of(finding.severity) << R"(", )";
    text("message",
         without_links(finding.help.empty() ? finding.message : finding.message + "\nhelp: " + finding.help));
    if (finding.location) {
      out_ << R"(, "locations": [{)";
      physical_location(finding.location);
      out_ << "}]";
    }
    out_ << R"(, "relatedLocations": [)";
    for (size_t id = 0; id < finding.related.size(); ++id) {
      const Related& related = finding.related[id];
      out_ << (id == 0 ? "" : ", ") << R"({"id": )" << id << ", ";
      text("message", without_links(related.message));
      if (related.location) {
        out_ << ", ";
        physical_location(related.location);
      }
      out_ << "}";
    }
    out_ << R"(], "partialFingerprints": {"guardc/v1": ")" << fingerprint(finding) << R"("}})";
  }

  Output& out_;
  Positions positions_;
  Excerpts excerpts_;
  std::map<std::string_view, size_t> rule_indices_;
  std::unordered_map<uint64_t, size_t> occurrences_;
};

}  // namespace

void write_sarif(const Report& report, Output& out) { SarifWriter(out).write(report.diagnostics); }

}  // namespace guard::report
