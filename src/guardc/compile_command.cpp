#include "src/guardc/compile_command.h"

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>

#include "src/base/atomic_write.h"
#include "src/base/counted.h"
#include "src/base/input_limits.h"
#include "src/compile/freeze.h"
#include "src/guardc/until_exit.h"
#include "src/manifest/manifest.h"
#include "src/report/printable.h"

namespace guard::cli {
namespace {

Exit verify(const CompileOptions& options, std::string_view bytes) {
  const auto existing = read_file(options.output, limits::manifest_bytes);
  if (existing && *existing == bytes) return Exit::Clean;
  const bool missing = ::access(options.output.c_str(), F_OK) != 0;
  if (!existing && !missing) return trouble(fmt::format("cannot read {}: {}", options.output, existing.error()));
  complain(fmt::format("{} is {}: compile {} again, without --verify", options.output,
                       missing ? "missing" : "out of date", options.file));
  return Exit::Refused;
}

// A slip in `-o` must not cost the user a source.
bool is_an_input(const std::string& output, const Checked& checked, const CompileOptions& options) {
  std::vector<std::string> inputs = checked.analyzer->shared_paths();
  inputs.push_back(options.file);
  for (const Source* base : checked.analysis.guardfile.bases) inputs.push_back(base->path());
  return output.ends_with(".kdl") || output.ends_with(".sql") ||
         std::ranges::any_of(inputs, [&](const std::string& input) {
           std::error_code ignored;
           return std::filesystem::equivalent(input, output, ignored);
         });
}

Exit compile_checked(const Checked& checked, const CompileOptions& options) {
  const compile::Analysis& analysis = checked.analysis;

  Diagnostics findings =
      dropped_guards(analysis, options.only_sql ? compile::OtherGrants::LeaveOut : compile::OtherGrants::Refuse);
  findings.insert(findings.end(), analysis.diagnostics.begin(), analysis.diagnostics.end());
  const Exit verdict = report_findings(std::move(findings), options.reporting, Stream::Error);
  if (verdict != Exit::Clean) return verdict;

  const std::string bytes = freeze(analysis);
  if (options.verify) return verify(options, bytes);
  if (options.output == "-") {
    print(bytes);
    return Exit::Clean;
  }
  if (is_an_input(options.output, checked, options)) {
    return trouble(fmt::format("{} is a source file: give -o another name", options.output));
  }
  if (const auto written = write_file_atomically(options.output, bytes); !written) {
    return trouble(fmt::format("cannot write {}: {}", options.output, written.error()));
  }
  if (const size_t left_out = analysis.guardfile.other_tools.size(); left_out > 0) {
    complain(fmt::format("left out {}", counted(left_out, "non-SQL tool")));
  }
  // The digest comes first, for a script to pass on to --expect-digest.
  print(fmt::format("{}  {}\n", manifest::Verified::digest_of(bytes), report::printable(options.output)));
  return Exit::Clean;
}

}  // namespace

Exit run(const CompileOptions& options) {
  auto checked = check_guardfile(options.file, options.outside, options.reporting);
  if (!checked) return checked.error();
  return compile_checked(until_exit<Checked>(std::move(*checked)), options);
}

}  // namespace guard::cli
