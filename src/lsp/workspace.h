#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "src/compile/analyze.h"
#include "src/lsp/edited_text.h"

namespace guard::lsp {

// A file that the editor has open.
struct Document {
  std::string uri;
  EditedText text;
  std::optional<int64_t> version;
  bool edited = true;

  // From the last refresh. `source` is null for a schema file.
  std::unique_ptr<Files> files;
  const Source* source = nullptr;
  compile::Analysis analysis;
  bool same_findings = false;        // the findings that stand in this file are those of the refresh before
  std::set<std::string> base_paths;  // all that it inherits, or would if they were there
};

// The open documents and their analyses. The policy and schemas stay loaded across edits, until their own files change.
class Workspace {
 public:
  explicit Workspace(compile::Outside outside);

  void open(const std::string& path, Document document);
  void close(const std::string& path);
  // The caller changes its text.
  Document* edit(const std::string& path);
  // Looks for changes that the editor does not report.
  void poll_disk();
  void assume_disk_changed() { stale_ = true; }

  // Brings every analysis up to date. Gives false if all of them were.
  bool refresh();

  const std::map<std::string, Document>& documents() const { return documents_; }
  // In whatever file they stand, in order.
  const Diagnostics& diagnostics() const { return diagnostics_; }

 private:
  bool is_shared(const std::string& path) const;
  void note_change(const std::string& path);
  bool is_affected(const Document& document) const;
  void note_revision(const std::string& path, const Document& document);
  void gather_diagnostics();
  void reload();
  void overlay_bases(const std::string& path, Document& document);
  void analyze(const std::string& path, Document& document);
  void watch();

  compile::Outside outside_;
  std::string policy_path_;  // absolute, or empty
  std::unique_ptr<Files> files_;
  std::unique_ptr<compile::Analyzer> analyzer_;
  std::string trouble_;  // why there is no analyzer
  std::map<std::string, Document> documents_;
  Diagnostics diagnostics_;
  std::set<std::string> changed_paths_;  // opened, edited or closed since the last refresh
  std::set<std::string> revised_paths_;  // where the analyses made or dropped since then may have findings
  bool stale_ = true;
  std::map<std::string, size_t> stamps_;
};

}  // namespace guard::lsp
