#include <algorithm>
#include <array>

#include "checks/findings.h"
#include "checks/sql_rules.h"

namespace guard::checks {
namespace {

constexpr std::array statement_rules = {
    &sql_syntax,      &multiple_statements,   &statement_kind,       &unknown_table,
    &unknown_column,  &unsupported_construct, &placeholder_mismatch, &verb_mismatch,
    &unbounded_write, &select_into,           &denied_function,      &system_catalog,
    &denied_table,    &read_only_table,       &denied_column,        &unscoped_table,
    &param_type,      &duplicate_column,      &doubtful_name,
};

}  // namespace

std::span<const Rule* const> all_rules() {
  static const std::vector<const Rule*> sorted = [] {
    std::vector<const Rule*> rules(statement_rules.begin(), statement_rules.end());
    rules.push_back(&unmatched_policy_entry);
    for (const std::span<const Rule> group : {language_rules(), schema_rules(), tool_rules()}) {
      for (const Rule& rule : group) rules.push_back(&rule);
    }
    std::ranges::sort(rules, {}, &Rule::name);
    return rules;
  }();
  return sorted;
}

const Rule* find_rule(std::string_view name) {
  const auto found = std::ranges::find(all_rules(), name, &Rule::name);
  return found == all_rules().end() ? nullptr : *found;
}

void check_statement(const Subject& subject, Diagnostics& diagnostics) {
  Findings findings(subject, diagnostics);
  for (const Rule* rule : statement_rules) findings.run(*rule);
  for (const Rule& rule : language_rules()) {
    if (rule.check != nullptr) findings.run(rule);
  }
}

}  // namespace guard::checks
