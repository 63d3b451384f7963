#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "src/compile/analyze.h"

namespace guard::lsp {

// A file that the editor has open.
struct Document {
  std::string uri;
  std::string text;
  std::optional<int64_t> version;
  bool edited = true;

  // From the last refresh. `source` is null for a schema file.
  std::unique_ptr<Files> files;
  const Source* source = nullptr;
  compile::Analysis analysis;
};

// The open documents and their analyses. The policy and schemas stay loaded across edits, until their own files change.
class Workspace {
 public:
  explicit Workspace(compile::Outside outside) : outside_(std::move(outside)) {}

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
  void reload();
  void analyze(const std::string& path, Document& document);
  void watch();

  compile::Outside outside_;
  std::unique_ptr<Files> files_;
  std::unique_ptr<compile::Analyzer> analyzer_;
  std::string trouble_;  // why there is no analyzer
  std::map<std::string, Document> documents_;
  Diagnostics diagnostics_;
  bool stale_ = true;
  std::map<std::string, size_t> stamps_;
};

}  // namespace guard::lsp
