#include <fmt/core.h>

#include <algorithm>

#include "checks/sql_rules.h"
#include "grammar/sql/builtins/builtins.h"
#include "src/base/text.h"

namespace guard::checks {
namespace {

using catalog::Relation;

class EntryCheck {
 public:
  EntryCheck(const catalog::Catalog& catalog, Diagnostics& diagnostics) : catalog_(catalog), diagnostics_(diagnostics) {
    for (const Relation* relation : catalog.relations()) folded_names_.push_back(fold_name(relation->name));
  }

  void table(const TablePattern& pattern, Location location) { covered(pattern, location); }

  void column(const ColumnEntry& entry) {
    const std::vector<const Relation*> relations = covered(entry.pattern, entry.location);
    std::vector<std::string_view> names;
    for (const Relation* relation : relations) {
      if (relation->uncertain_columns) return;
      for (const catalog::Column* column : relation->columns) {
        if (matches_wildcard(entry.column, fold_name(column->name))) return;
        names.push_back(column->name);
      }
    }
    if (!relations.empty())
      report(entry.location, "column", entry.pattern.table + "." + entry.column, closest_word(entry.column, names));
  }

  void trigger(const NameEntry& entry) {
    std::vector<std::string_view> names;
    for (const Relation* relation : catalog_.relations()) {
      for (const catalog::Trigger& trigger : relation->triggers) {
        if (matches_wildcard(entry.value, fold_name(trigger.name))) return;
        names.push_back(trigger.name);
      }
    }
    report(entry.location, "trigger", entry.value, closest_word(entry.value, names));
  }

 private:
  // Reports the pattern if it covers no table.
  std::vector<const Relation*> covered(const TablePattern& pattern, Location location) {
    std::vector<const Relation*> found;
    for (size_t i = 0; i < folded_names_.size(); ++i) {
      const Relation* relation = catalog_.relations()[i];
      if (matches_wildcard(pattern.table, folded_names_[i]) && may_cover(pattern, {relation->schema, relation->name}))
        found.push_back(relation);
    }
    const bool outside_schema =
        pattern.table.starts_with('@') || sql::is_system_relation(catalog_.dialect(), pattern.schema, pattern.table);
    if (found.empty() && !outside_schema && !catalog_.may_have_created(pattern.table)) {
      const std::vector<std::string_view> names(folded_names_.begin(), folded_names_.end());
      report(location, "table", TableName{pattern.schema, pattern.table}.qualified(),
             closest_word(pattern.table, names));
    }
    return found;
  }

  void report(Location location, std::string_view kind, const std::string& name, std::string_view closest) {
    diagnostics_.push_back({.severity = unmatched_policy_entry.severity,
                            .rule = unmatched_policy_entry.name,
                            .message = fmt::format("no {} of the schema matches `{}`", kind, name),
                            .location = location,
                            .label = "applies to nothing",
                            .help = closest.empty() ? "correct the name, or remove the entry"
                                                    : fmt::format("did you mean `{}`?", closest)});
  }

  const catalog::Catalog& catalog_;
  Diagnostics& diagnostics_;
  std::vector<std::string> folded_names_;
};

}  // namespace

void check_policy(const Policy& policy, const catalog::Catalog& catalog, Diagnostics& diagnostics) {
  EntryCheck check(catalog, diagnostics);
  for (const TableEntry& entry : policy.tables) check.table(entry.pattern, entry.location);
  for (const ColumnEntry& entry : policy.denied_columns) check.column(entry);
  for (const ScopeEntry& entry : policy.scopes) check.column(entry.column);
  for (const NameEntry& entry : policy.allowed_triggers) check.trigger(entry);
}

constinit const Rule unmatched_policy_entry{
    .name = "unmatched-policy-entry",
    .severity = Severity::Warning,
    .summary = "A policy entry matches nothing in the schema",
    .why = "A misspelt denial guards nothing, and neither does one whose table or column has since been renamed.",
    .example = R"kdl(policy { deny-column "users.pasword_hash" })kdl",
    .fix = "Correct the name, or remove the entry. `--deny-warnings` makes this fail the check.",
};

}  // namespace guard::checks
