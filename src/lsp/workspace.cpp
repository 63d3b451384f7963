#include "src/lsp/workspace.h"

#include <algorithm>
#include <utility>

#include "grammar/kdl/parser.h"
#include "src/lsp/disk_stamp.h"

namespace guard::lsp {
namespace {

bool is_sql(const std::string& path) { return path.ends_with(".sql"); }

bool has_policy_node(const Source& source) {
  Diagnostics ignored;
  return static_cast<bool>(kdl::parse(source, ignored).root().child("policy"));
}

std::vector<std::string> paths_inherited_by(const Source& source) {
  std::vector<std::string> paths;
  if (source.text().find("inherit") == std::string_view::npos) return paths;
  Diagnostics ignored;
  const kdl::Document document = kdl::parse(source, ignored);
  for (const kdl::Node& inherit : document.root().child("wrap").children("inherit")) {
    const std::string_view stated = inherit.argument(0).text;
    if (!stated.starts_with('/')) paths.push_back(absolute_path(path_beside(source, stated)));
  }
  return paths;
}

// Which schema an analysis used. One that could not be loaded has only its paths.
struct SchemaUse {
  const catalog::Catalog* catalog = nullptr;
  std::vector<std::string> paths;
  bool operator==(const SchemaUse&) const = default;
};

SchemaUse schema_use(const Document& document) {
  SchemaUse use{document.analysis.catalog.get()};
  for (const auto& path : document.analysis.guardfile.controls.schema_paths) use.paths.push_back(path.value);
  return use;
}

}  // namespace

Workspace::Workspace(compile::Outside outside)
    : outside_(std::move(outside)),
      policy_path_(outside_.policy_path.empty() ? "" : absolute_path(outside_.policy_path)) {}

bool Workspace::is_shared(const std::string& path) const { return is_sql(path) || path == policy_path_; }

void Workspace::note_change(const std::string& path) {
  stale_ = stale_ || is_shared(path);
  changed_paths_.insert(path);
}

bool Workspace::is_affected(const Document& document) const {
  return stale_ || document.edited ||
         std::ranges::any_of(document.base_paths, [&](const auto& path) { return changed_paths_.contains(path); });
}

void Workspace::note_revision(const std::string& path, const Document& document) {
  revised_paths_.insert(path);
  revised_paths_.insert(document.base_paths.begin(), document.base_paths.end());
}

void Workspace::open(const std::string& path, Document document) {
  note_change(path);
  diagnostics_.clear();
  note_revision(path, std::exchange(documents_[path], std::move(document)));
}

void Workspace::close(const std::string& path) {
  const auto closed = documents_.extract(path);
  if (!closed) return;
  note_change(path);
  note_revision(path, closed.mapped());
  diagnostics_.clear();
  // A schema that only it used no longer counts.
  const SchemaUse used = schema_use(closed.mapped());
  stale_ =
      stale_ || std::ranges::none_of(documents_, [&](const auto& entry) { return schema_use(entry.second) == used; });
}

Document* Workspace::edit(const std::string& path) {
  const auto found = documents_.find(path);
  if (found == documents_.end()) return nullptr;
  note_change(path);
  found->second.edited = true;
  return &found->second;
}

void Workspace::poll_disk() {
  stale_ = stale_ || std::ranges::any_of(
                         stamps_, [](const auto& watched) { return disk_stamp(watched.first) != watched.second; });
}

bool Workspace::refresh() {
  if (!stale_ && changed_paths_.empty()) return false;
  if (stale_) reload();
  bool schema_left = false;
  for (auto& [path, document] : documents_) {
    if (!is_affected(document)) continue;
    const SchemaUse before = schema_use(document);
    note_revision(path, document);
    analyze(path, document);
    note_revision(path, document);
    schema_left = schema_left || (before != SchemaUse() && before != schema_use(document));
  }
  // Drop the schema that is no longer used, and its findings with it.
  if (schema_left) {
    stale_ = true;
    return refresh();
  }
  watch();
  gather_diagnostics();
  stale_ = false;
  changed_paths_.clear();
  revised_paths_.clear();
  return true;
}

void Workspace::gather_diagnostics() {
  diagnostics_ = analyzer_ ? analyzer_->shared_diagnostics() : Diagnostics();
  for (const auto& [path, document] : documents_) {
    diagnostics_.insert(diagnostics_.end(), document.analysis.diagnostics.begin(), document.analysis.diagnostics.end());
  }
  const auto shown = std::ranges::find_if(documents_, [](const auto& entry) { return entry.second.source != nullptr; });
  bool any_placed = false;
  for (Diagnostic& finding : diagnostics_) {
    if (finding.location || shown == documents_.end()) continue;
    finding.location = {shown->second.source, {}};
    any_placed = true;
  }
  compile::put_in_order(diagnostics_);
  for (auto& [path, document] : documents_) {
    document.edited = false;
    document.same_findings = !any_placed && !is_shared(path) && !revised_paths_.contains(path);
  }
}

void Workspace::reload() {
  diagnostics_.clear();
  for (auto& [path, document] : documents_) document.analysis = {};
  analyzer_.reset();
  files_ = std::make_unique<Files>();
  for (auto& [path, document] : documents_) {
    if (is_shared(path)) files_->overlay(path, document.text.whole());
  }
  // Stamped before they are read, so that a write in between is not missed.
  for (auto& [path, stamp] : stamps_) stamp = disk_stamp(path);
  auto analyzer = compile::Analyzer::create(*files_, outside_);
  trouble_ = analyzer ? "" : analyzer.error();
  if (analyzer) analyzer_ = std::move(*analyzer);
}

// Only these of the open documents, or each would hold a copy of all the others.
void Workspace::overlay_bases(const std::string& path, Document& document) {
  document.base_paths.clear();
  for (std::vector<const Source*> pending = {document.source}; !pending.empty();) {
    const Source& heir = *pending.back();
    pending.pop_back();
    for (const std::string& base_path : paths_inherited_by(heir)) {
      if (base_path == path || !document.base_paths.insert(base_path).second) continue;
      if (const auto open = documents_.find(base_path); open != documents_.end()) {
        document.files->overlay(base_path, open->second.text.whole());
      }
      if (const auto base = document.files->read(base_path)) pending.push_back(*base);
    }
  }
}

void Workspace::analyze(const std::string& path, Document& document) {
  document.analysis = {};
  if (is_sql(path)) return;
  document.files = std::make_unique<Files>();
  document.source = &document.files->overlay(path, document.text.whole());
  overlay_bases(path, document);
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
  const std::vector<std::string> shared = analyzer_ ? analyzer_->shared_paths() : outside_.schema_paths;
  std::set<std::string> paths(shared.begin(), shared.end());
  if (!outside_.policy_path.empty()) paths.insert(outside_.policy_path);
  for (const auto& [path, document] : documents_) {
    for (const Source* base : document.analysis.guardfile.bases) paths.insert(base->path());
  }
  std::erase_if(stamps_, [&](const auto& watched) { return !paths.contains(watched.first); });
  for (const std::string& path : paths) {
    if (!stamps_.contains(path)) stamps_[path] = disk_stamp(path);
  }
}

}  // namespace guard::lsp
