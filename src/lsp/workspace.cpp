#include "src/lsp/workspace.h"

#include <algorithm>

#include "grammar/kdl/parser.h"
#include "src/lsp/disk_stamp.h"

namespace guard::lsp {
namespace {

bool is_sql(const std::string& path) { return path.ends_with(".sql"); }

bool has_policy_node(const Source& source) {
  Diagnostics ignored;
  return static_cast<bool>(kdl::parse(source, ignored).root().child("policy"));
}

}  // namespace

bool Workspace::is_shared(const std::string& path) const {
  return is_sql(path) || (!outside_.policy_path.empty() && path == absolute_path(outside_.policy_path));
}

void Workspace::open(const std::string& path, Document document) {
  stale_ = stale_ || is_shared(path);
  diagnostics_.clear();
  documents_[path] = std::move(document);
}

void Workspace::close(const std::string& path) {
  diagnostics_.clear();
  documents_.erase(path);
  // Its unsaved text no longer counts, nor does a schema that only it named.
  stale_ = true;
}

Document* Workspace::edit(const std::string& path) {
  const auto found = documents_.find(path);
  if (found == documents_.end()) return nullptr;
  stale_ = stale_ || is_shared(path);
  found->second.edited = true;
  return &found->second;
}

void Workspace::poll_disk() {
  stale_ = stale_ || std::ranges::any_of(
                         stamps_, [](const auto& watched) { return disk_stamp(watched.first) != watched.second; });
}

bool Workspace::refresh() {
  const auto is_edited = [](const auto& entry) { return entry.second.edited; };
  if (!stale_ && std::ranges::none_of(documents_, is_edited)) return false;
  if (stale_) reload();
  bool schema_renamed = false;
  for (auto& [path, document] : documents_) {
    if (!stale_ && !document.edited && document.analysis.guardfile.bases.empty()) continue;
    const auto paths_before = document.analysis.guardfile.controls.schema_paths;
    analyze(path, document);
    constexpr auto text = &Located<std::string>::value;
    schema_renamed =
        schema_renamed ||
        (!paths_before.empty() &&
         !std::ranges::equal(paths_before, document.analysis.guardfile.controls.schema_paths, {}, text, text));
  }
  // Drop the schema that is no longer named, and its findings with it.
  if (schema_renamed) {
    stale_ = true;
    return refresh();
  }
  stale_ = false;
  watch();

  diagnostics_ = analyzer_ ? analyzer_->shared_diagnostics() : Diagnostics();
  for (auto& [path, document] : documents_) {
    document.edited = false;
    diagnostics_.insert(diagnostics_.end(), document.analysis.diagnostics.begin(), document.analysis.diagnostics.end());
  }
  const auto shown = std::ranges::find_if(documents_, [](const auto& entry) { return entry.second.source != nullptr; });
  for (Diagnostic& finding : diagnostics_) {
    if (!finding.location && shown != documents_.end()) finding.location = {shown->second.source, {}};
  }
  compile::put_in_order(diagnostics_);
  return true;
}

void Workspace::reload() {
  diagnostics_.clear();
  for (auto& [path, document] : documents_) document.analysis = {};
  analyzer_.reset();
  files_ = std::make_unique<Files>();
  for (const auto& [path, document] : documents_) {
    if (is_shared(path)) files_->overlay(path, document.text);
  }
  // Stamped before they are read, so that a write in between is not missed.
  for (auto& [path, stamp] : stamps_) stamp = disk_stamp(path);
  auto analyzer = compile::Analyzer::create(*files_, outside_);
  trouble_ = analyzer ? "" : analyzer.error();
  if (analyzer) analyzer_ = std::move(*analyzer);
}

void Workspace::analyze(const std::string& path, Document& document) {
  document.analysis = {};
  if (is_sql(path)) return;
  document.files = std::make_unique<Files>();
  for (const auto& [other_path, other] : documents_) {
    const Source& source = document.files->overlay(other_path, other.text);
    if (&other == &document) document.source = &source;
  }
  if (!analyzer_) {
    document.analysis.diagnostics.push_back(
        {.rule = "missing-schema", .message = trouble_, .location = {document.source, {}}});
  } else if (!is_shared(path)) {
    // An editor sends every KDL file, and most are no guardfiles.
    const auto found = path.ends_with(".mcp.kdl") ? guardfile::Found::Named : guardfile::Found::Walked;
    document.analysis = analyzer_->analyze(*document.source, found, compile::Keep::Diagnostics, *document.files);
    if (!document.analysis.is_guardfile && has_policy_node(*document.source)) {
      guardfile::read_controls(*document.source, document.analysis.diagnostics);
    }
  }
}

void Workspace::watch() {
  std::vector<std::string> paths = analyzer_ ? analyzer_->shared_paths() : outside_.schema_paths;
  if (!outside_.policy_path.empty()) paths.push_back(outside_.policy_path);
  for (const auto& [path, document] : documents_) {
    for (const Source* base : document.analysis.guardfile.bases) paths.push_back(base->path());
  }
  std::erase_if(stamps_, [&](const auto& watched) { return std::ranges::count(paths, watched.first) == 0; });
  for (const std::string& path : paths) {
    if (!stamps_.contains(path)) stamps_[path] = disk_stamp(path);
  }
}

}  // namespace guard::lsp
