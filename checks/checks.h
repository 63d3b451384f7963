#pragma once

#include <span>
#include <string_view>

#include "src/base/diagnostic.h"
#include "src/catalog/catalog.h"
#include "src/model/guardfile.h"
#include "src/model/policy_set.h"
#include "src/model/reach.h"

namespace guard::checks {

// One statement under judgement.
struct Subject {
  Dialect dialect = Dialect::Postgres;
  const EmbeddedText& statement;
  const Reach& reach;
  const PolicySet& policy;
  // Null under `decide`, which has no verb and no params, and where a write needs a `write` entry.
  const SqlGrant* grant = nullptr;
};

class Findings;

// The one source of `guardc explain`, the rules' man page and SARIF help.
struct Rule {
  std::string_view name;
  Severity severity = Severity::Error;
  std::string_view summary;  // one line
  std::string_view why;      // plain paragraphs
  std::string_view example;  // a few lines that it reports
  std::string_view fix;      // plain paragraphs
  // Null for a rule that is reported where its input is read.
  void (*check)(const Subject&, Findings&) = nullptr;
};

// Sorted by name.
std::span<const Rule* const> all_rules();
const Rule* find_rule(std::string_view name);

void check_statement(const Subject& subject, Diagnostics& diagnostics);

// Reports the entries that match nothing in the schema.
void check_policy(const Policy& policy, const catalog::Catalog& catalog, Diagnostics& diagnostics);

// The rules of each part that reports its own findings.
std::span<const Rule> language_rules();
std::span<const Rule> schema_rules();
std::span<const Rule> tool_rules();

}  // namespace guard::checks
