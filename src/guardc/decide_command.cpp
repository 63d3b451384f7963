#include "src/guardc/decide_command.h"

#include <fmt/core.h>
#include <simdjson.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>
#include <tuple>

#include "src/base/input_limits.h"
#include "src/base/json_string.h"
#include "src/base/parallel.h"
#include "src/base/text.h"
#include "src/report/printable.h"

namespace guard::cli {
namespace {

constexpr size_t lines_per_batch = 32;
constexpr size_t read_bytes = size_t{1} << 20;
// Room for the longest statement with every byte escaped as \u00XX.
constexpr size_t longest_line = limits::statement_bytes * 8;

// The access that a statement needs to one table, in the policy's words.
struct Need {
  const TableName* table = nullptr;
  std::string_view op;

  auto key() const { return std::tie(*table, op); }
};

std::vector<Need> needs_of(const Reach& reach) {
  std::vector<Need> needs;
  needs.reserve(reach.tables.size());
  for (const TableUse& use : reach.tables) needs.push_back({&use.table, use.op == TableOp::Read ? "read" : "write"});
  std::ranges::sort(needs, {}, &Need::key);
  needs.erase(std::ranges::unique(needs, {}, &Need::key).begin(), needs.end());
  return needs;
}

Exit decide_one(compile::Analyzer& analyzer, Dialect dialect) {
  auto text = read_descriptor(STDIN_FILENO);
  if (!text) return trouble(fmt::format("cannot read standard input: {}", text.error()));
  const Source statement("<stdin>", std::move(*text));
  const Span sql = {statement.line_span(0).begin, static_cast<uint32_t>(statement.text().size())};
  compile::Decision decision = analyzer.decide(dialect, {&statement, sql});
  std::string verdict = has_errors(decision.diagnostics) ? "deny\n" : "allow\n";
  for (const Need& need : needs_of(decision.reach)) {
    verdict += fmt::format("  {:5} {}\n", need.op, report::printable(need.table->qualified()));
  }
  print(decision.diagnostics.empty() ? verdict : verdict + "\n");
  return report_findings(std::move(decision.diagnostics), {}, Stream::Output);
}

struct Answer {
  std::string line;
  bool allow = false;
};

Answer answer_for(const compile::Decision& decision) {
  std::vector<std::string_view> rules;
  std::string_view reason = "allowed";
  for (const Diagnostic& finding : decision.diagnostics) {
    if (finding.severity != Severity::Error) continue;
    if (rules.empty()) reason = finding.message;
    if (std::ranges::find(rules, finding.rule) == rules.end()) rules.push_back(finding.rule);
  }
  std::string line = rules.empty() ? R"({"allow": true, "rules": [)" : R"({"allow": false, "rules": [)";
  for (const std::string_view rule : rules) append_json_string(line += rule == rules.front() ? "" : ", ", rule);
  append_json_string(line += R"(], "reason": )", reason);
  line += R"(, "tables": [)";
  for (const Need& need : needs_of(decision.reach)) {
    append_json_string(line += line.ends_with('[') ? R"({"name": )" : R"(, {"name": )", need.table->name);
    append_json_string(line += R"(, "op": )", need.op);
    if (!need.table->schema.empty()) append_json_string(line += R"(, "schema": )", need.table->schema);
    line += '}';
  }
  line += "]}\n";
  return {std::move(line), rules.empty()};
}

tl::expected<std::string, std::string> statement_in(std::string_view line) {
  if (line.size() > longest_line) return tl::unexpected(fmt::format("the line is longer than {} bytes", longest_line));
  thread_local simdjson::dom::parser parser;
  simdjson::dom::object request;
  if (const auto error = parser.parse(line.data(), line.size()).get(request); error != simdjson::SUCCESS) {
    return tl::unexpected(fmt::format("the line is not a JSON object: {}", simdjson::error_message(error)));
  }
  // With two, the caller might run the one that was not judged.
  size_t statements = 0;
  for (const auto member : request) statements += member.key == "sql" ? 1 : 0;
  std::string_view sql;
  if (statements != 1 || request["sql"].get(sql) != simdjson::SUCCESS) {
    return tl::unexpected<std::string>(R"(the line needs exactly one "sql", and it must be a string)");
  }
  return std::string(sql);
}

// Answers whatever lines have arrived together, so that a file is judged on all cores and a lone line at once.
class LineJudge {
 public:
  LineJudge(compile::Analyzer& analyzer, Dialect dialect) : analyzer_(analyzer), dialect_(dialect) {}

  Exit run() {
    const auto buffer = std::make_unique_for_overwrite<char[]>(read_bytes);
    std::string pending;
    while (const ssize_t count = ::read(STDIN_FILENO, buffer.get(), read_bytes)) {
      if (count < 0) throw std::system_error(errno, std::generic_category(), "cannot read standard input");
      const std::string_view arrived(buffer.get(), static_cast<size_t>(count));
      const size_t complete = arrived.rfind('\n') + 1;
      if (complete > 0) {
        answer_all(pending.append(arrived.substr(0, complete)));
        pending.clear();
      }
      // A line past the limit is denied whatever the rest of it holds.
      if (pending.size() <= longest_line) pending.append(arrived.substr(complete));
    }
    answer_all(pending);
    return all_allowed_ ? Exit::Clean : Exit::Refused;
  }

 private:
  void answer_all(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
      const std::string_view line = text.substr(0, text.find('\n'));
      text.remove_prefix(std::min(line.size() + 1, text.size()));
      if (line.size() > longest_line || !trim(line).empty()) lines.push_back(line);
    }
    std::vector<Answer> answers(lines.size());
    parallel_for(lines.size(), lines_per_batch, [&](size_t i) { answers[i] = answer(lines[i]); });
    std::string out;
    for (const Answer& answer : answers) {
      out += answer.line;
      all_allowed_ &= answer.allow;
    }
    print(out);
  }

  Answer answer(std::string_view line) const {
    if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
    auto sql = statement_in(line);
    if (!sql) return answer_for({.diagnostics = {{.rule = "invalid-request", .message = std::move(sql.error())}}});
    const Source statement({}, std::move(*sql));
    return answer_for(analyzer_.decide(dialect_, {&statement, {0, static_cast<uint32_t>(statement.text().size())}}));
  }

  compile::Analyzer& analyzer_;
  Dialect dialect_;
  bool all_allowed_ = true;
};

}  // namespace

Exit run(const DecideOptions& options) {
  Files files;
  const auto analyzer = compile::Analyzer::create(files, options.outside);
  if (!analyzer) return trouble(analyzer.error());
  (*analyzer)->prepare(options.dialect);
  if (const Exit exit = report_findings((*analyzer)->shared_diagnostics(), {}, Stream::Error); exit != Exit::Clean) {
    return exit;
  }
  return options.jsonl ? LineJudge(**analyzer, options.dialect).run() : decide_one(**analyzer, options.dialect);
}

}  // namespace guard::cli
