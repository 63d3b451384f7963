#pragma once

#include <memory>
#include <string>
#include <vector>

#include "grammar/guardfile/reader.h"
#include "src/base/diagnostic.h"
#include "src/base/files.h"
#include "src/catalog/catalog.h"
#include "src/model/policy_set.h"

namespace guard::compile {

// `--policy` and `--schema`.
struct Outside {
  std::string policy_path;
  std::vector<std::string> schema_paths;
};

enum class Keep : uint8_t { Diagnostics, Reaches };

// Lives no longer than its Analyzer.
struct Analysis {
  Guardfile guardfile;
  bool is_guardfile = true;
  PolicySet policy;
  std::shared_ptr<const catalog::Catalog> catalog;  // null without a schema
  std::vector<Reach> reaches;                       // one for each grant, under Keep::Reaches
  Diagnostics diagnostics;
};

// The one way from text to a verdict, for the command line and the editor alike. It loads each policy and schema once,
// and may be called from many threads.
class Analyzer {
 public:
  // The error is an outside file that cannot be read.
  static tl::expected<std::unique_ptr<Analyzer>, std::string> create(Files& files, const Outside& outside);
  virtual ~Analyzer() = default;

  virtual Analysis analyze(const Source& source, guardfile::Found found, Keep keep) = 0;
  // Findings in the policy and schemas loaded so far, each once. An error here refuses every guardfile.
  virtual Diagnostics shared_diagnostics() const = 0;
};

}  // namespace guard::compile
