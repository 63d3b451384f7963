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

// `--policy` and `--schema`. Policies add up. Schemas do not, or a guardfile could redefine a view to hide what it
// reads: `--schema` replaces the policy file's `schema`, which replaces the guardfile's.
struct Outside {
  std::string policy_path;
  std::vector<std::string> schema_paths;
};

enum class Keep : uint8_t { Diagnostics, Reaches };

// Lives no longer than its Analyzer. It may be moved.
struct Analysis {
  Guardfile guardfile;
  bool is_guardfile = true;
  PolicySet policy;
  std::shared_ptr<const catalog::Catalog> catalog;  // null without a schema
  std::vector<Reach> reaches;                       // one for each grant, under Keep::Reaches
  Diagnostics diagnostics;                          // in order, without those waived
  // There is an error in `diagnostics`, or in the policy file or schema that it was checked against.
  bool refused = true;
};

// What `decide` makes of one statement. It is allowed when `diagnostics` has no error.
struct Decision {
  Reach reach;
  Diagnostics diagnostics;
};

// The one way from text to a verdict, for the command line and the editor alike. It loads each policy and schema once,
// and may be called from many threads.
class Analyzer {
 public:
  // Policy and schemas are read through `files`. The error is an outside file that cannot be read.
  static tl::expected<std::unique_ptr<Analyzer>, std::string> create(Files& files, const Outside& outside);
  virtual ~Analyzer() = default;

  // What `source` inherits is read through `bases`. The Analyzer keeps no pointer into either, so an editor may drop
  // both at each edit and keep the Analyzer.
  virtual Analysis analyze(const Source& source, guardfile::Found found, Keep keep, Files& bases) = 0;

  // Loads the outside schema for `decide`, after which shared_diagnostics() is complete.
  virtual void prepare(Dialect dialect) = 0;
  // Judges a lone statement under the outside policy and schema. An error in either denies it.
  virtual Decision decide(Dialect dialect, const Location& statement) = 0;

  // Findings in the policy file and the schemas loaded so far, each once. One with no location is about a path from
  // the command line.
  virtual Diagnostics shared_diagnostics() const = 0;
  // The policy file, and each schema path loaded so far as it was stated: a file, a folder or a glob. The Analyzer
  // is stale once something changes there.
  virtual std::vector<std::string> shared_paths() const = 0;
};

// What a grant reaches under the analysis's schema and policy. The guardfile must have a `database`.
Reach reach_of(const Analysis& analysis, const SqlGrant& grant);

void append(Diagnostics& diagnostics, Diagnostics more);
// By file, then by position, without repeats.
void put_in_order(Diagnostics& diagnostics);

}  // namespace guard::compile
