#include "src/guardc/init_command.h"

#include <fmt/core.h>

#include <filesystem>

#include "src/base/atomic_write.h"
#include "src/catalog/load.h"
#include "src/guardc/starter.h"
#include "src/resolve/resolve.h"

namespace guard::cli {
namespace {

namespace fs = std::filesystem;

std::string text_of(const Starter& starter) {
  std::string text = starter.head;
  for (const std::string& grant : starter.grants) text += grant;
  return text + starter.tail;
}

// A column's name does not tell all: it may be generated from a denied one. False if there was none to drop.
bool drop_refused_grants(Starter& starter, const Source& source, const Diagnostics& findings) {
  std::vector<uint32_t> refused;
  for (const Diagnostic& finding : findings) {
    if (finding.severity == Severity::Error && finding.location.source == &source) {
      refused.push_back(finding.location.span.begin);
    }
  }
  std::vector<std::string> kept;
  size_t begin = starter.head.size();
  for (const std::string& grant : starter.grants) {
    const auto next = std::ranges::lower_bound(refused, begin);
    begin += grant.size();
    if (next == refused.end() || *next >= begin) kept.push_back(grant);
  }
  starter.grants.swap(kept);
  return starter.grants.size() < kept.size();
}

// Leaves `starter` as a guardfile that passes `check` at `path`, or reports why there is none.
Exit make_pass(Starter& starter, const std::string& path, Files& files) {
  const auto analyzer = compile::Analyzer::create(files, {});
  if (!analyzer) return trouble(analyzer.error());
  while (!starter.grants.empty()) {
    const Source& source = files.overlay(path, text_of(starter));
    compile::Analysis analysis =
        (*analyzer)->analyze(source, guardfile::Found::Named, compile::Keep::Diagnostics, files);
    if (!analysis.refused) return Exit::Clean;
    if (!drop_refused_grants(starter, source, analysis.diagnostics)) {
      return std::max(Exit::Refused, report_findings(std::move(analysis.diagnostics), {}, Stream::Error));
    }
  }
  return trouble("the schema has no table that a tool could read");
}

}  // namespace

Exit run(const InitOptions& options) {
  const bool to_stdout = options.output == "-";
  if (!to_stdout && fs::exists(fs::symlink_status(options.output))) {
    return trouble(fmt::format("{} already exists; name another file with --output", options.output));
  }
  const fs::path folder = fs::absolute(options.output).parent_path();
  std::vector<Located<std::string>> paths;
  std::vector<std::string> paths_from_output;
  for (const std::string& path : options.schema_paths) {
    paths.push_back({path, {}});
    paths_from_output.push_back(fs::absolute(path).lexically_normal().lexically_proximate(folder.lexically_normal()));
  }

  Files files;
  Diagnostics findings;
  const auto catalog = catalog::load(options.dialect, paths, files, resolve::describe_query, findings);
  if (!catalog) return trouble(catalog.error().value);
  if (const Exit exit = report_findings(std::move(findings), {}, Stream::Error); exit != Exit::Clean) return exit;

  Starter starter = draft_starter(**catalog, paths_from_output);
  if (const Exit exit = make_pass(starter, options.output, files); exit != Exit::Clean) return exit;
  if (to_stdout) {
    print(text_of(starter));
  } else if (const auto written = write_file_atomically(options.output, text_of(starter)); !written) {
    return trouble(fmt::format("cannot write {}: {}", options.output, written.error()));
  } else {
    complain(fmt::format("wrote {} (tools: {}, likely secrets denied: {})", options.output, starter.grants.size(),
                         starter.secrets));
  }
  return Exit::Clean;
}

}  // namespace guard::cli
