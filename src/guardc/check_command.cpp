#include "src/guardc/check_command.h"

#include <fmt/core.h>
#include <unistd.h>

#include <unordered_set>

#include "src/base/parallel.h"
#include "src/guardc/fix.h"
#include "src/guardc/until_exit.h"
#include "src/guardc/walk.h"

namespace guard::cli {
namespace {

struct Outcome {
  Diagnostics diagnostics;
  report::Totals totals;
  std::string trouble;
  const Source* source = nullptr;
  std::vector<const Source*> bases;
};

void check_file(const Input& input, bool alone, compile::Analyzer& analyzer, Files& files, Outcome& outcome) {
  const auto source = files.read(input.path);
  if (!source) {
    outcome.trouble = fmt::format("cannot read {}: {}", input.path, source.error());
    return;
  }
  compile::Analysis analysis = analyzer.analyze(**source, input.found, compile::Keep::Diagnostics, files);
  outcome.totals.files = analysis.is_guardfile || !analysis.diagnostics.empty() ? 1 : 0;
  outcome.totals.tools = analysis.guardfile.grants.size() + analysis.guardfile.other_tools.size();
  outcome.diagnostics = std::move(analysis.diagnostics);
  outcome.source = *source;
  outcome.bases = std::move(analysis.guardfile.bases);
  if (alone) until_exit<compile::Analysis>(std::move(analysis));
}

// A base need not be valid alone. Its grants are checked as part of each file that inherits them.
void excuse_bases(std::vector<Outcome>& outcomes) {
  std::unordered_set<const Source*> bases;
  for (const Outcome& outcome : outcomes) bases.insert(outcome.bases.begin(), outcome.bases.end());
  for (Outcome& outcome : outcomes) {
    if (bases.contains(outcome.source)) std::erase_if(outcome.diagnostics, guardfile::is_about_serving_alone);
  }
}

void fix_files(const std::vector<Input>& inputs, compile::Analyzer& analyzer, std::vector<Outcome>& outcomes) {
  parallel_for(inputs.size(), 1, [&](size_t i) {
    if (auto fixed = fix_file(inputs[i], analyzer)) {
      outcomes[i].totals.fixed = *fixed;
    } else {
      outcomes[i].trouble = std::move(fixed.error());
    }
  });
}

Exit conclude(std::vector<Outcome>& outcomes, std::vector<std::string> troubles, Diagnostics findings,
              const Reporting& reporting) {
  report::Totals totals;
  for (Outcome& outcome : outcomes) {
    compile::append(findings, std::move(outcome.diagnostics));
    totals.files += outcome.totals.files;
    totals.tools += outcome.totals.tools;
    totals.fixed += outcome.totals.fixed;
    if (!outcome.trouble.empty()) troubles.push_back(std::move(outcome.trouble));
  }
  if (totals.files == 0 && troubles.empty()) troubles.emplace_back("no guardfile found");

  // After trouble, no summary and no empty report may suggest that all is well.
  Exit exit = Exit::Clean;
  if (troubles.empty()) {
    exit = report_findings(std::move(findings), reporting, Stream::Output, totals);
  } else if (!findings.empty()) {
    report_findings(std::move(findings), reporting, Stream::Output);
  }
  for (const std::string& message : troubles) exit = trouble(message);
  return exit;
}

}  // namespace

Exit run(const CheckOptions& options) {
  std::vector<std::string> paths = options.paths.empty() ? std::vector<std::string>{"."} : options.paths;
  const bool reads_stdin = std::erase(paths, "-") > 0;
  if (reads_stdin && options.fix) return trouble("--fix cannot rewrite standard input");

  auto& files = until_exit<Files>();
  auto created = compile::Analyzer::create(files, options.outside);
  if (!created) return trouble(created.error());
  compile::Analyzer& analyzer = *until_exit<std::unique_ptr<compile::Analyzer>>(std::move(*created));

  Inputs inputs = find_inputs(paths);
  if (reads_stdin) {
    auto text = read_descriptor(STDIN_FILENO);
    if (!text) return trouble(fmt::format("cannot read standard input: {}", text.error()));
    files.overlay(options.stdin_filename, std::move(*text));
    std::erase_if(inputs.files, [&](const Input& input) { return input.path == options.stdin_filename; });
    inputs.files.push_back({options.stdin_filename});
  }

  std::vector<Outcome> outcomes(inputs.files.size());
  if (options.fix) fix_files(inputs.files, analyzer, outcomes);
  parallel_for(inputs.files.size(), 1,
               [&](size_t i) { check_file(inputs.files[i], outcomes.size() == 1, analyzer, files, outcomes[i]); });
  excuse_bases(outcomes);
  return conclude(outcomes, std::move(inputs.troubles), analyzer.shared_diagnostics(), options.reporting);
}

}  // namespace guard::cli
