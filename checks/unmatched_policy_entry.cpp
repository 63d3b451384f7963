#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "checks/sql_rules.h"
#include "grammar/sql/builtins/builtins.h"
#include "src/base/text.h"
#include "src/model/pattern_index.h"

namespace guard::checks {
namespace {

using catalog::Relation;
using ByFoldedName = std::map<std::string, std::vector<const Relation*>>;

class EntryCheck {
 public:
  EntryCheck(const catalog::Catalog& catalog, Diagnostics& diagnostics)
      : catalog_(catalog), diagnostics_(diagnostics) {}

  void table(const TablePattern& pattern, Location location) {
    if (any_covered(pattern, [](const Relation&) { return true; })) return;
    const bool outside_schema =
        pattern.table.starts_with('@') || sql::is_system_relation(catalog_.dialect(), pattern.schema, pattern.table);
    if (outside_schema || catalog_.may_have_created(pattern.table)) return;
    if (names_.empty()) std::ranges::copy(std::views::keys(by_name()), std::back_inserter(names_));
    report(location, "table", TableName{pattern.schema, pattern.table}.qualified(),
           closest_word(pattern.table, names_));
  }

  void column(const ColumnEntry& entry) {
    bool covers = false;
    std::vector<std::string_view> names;
    const auto has_column = [&](const Relation& relation) {
      covers = true;
      return relation.uncertain_columns || std::ranges::any_of(relation.columns, [&](const catalog::Column* column) {
               return matches_name(entry.column, names.emplace_back(column->name));
             });
    };
    if (any_covered(entry.pattern, has_column)) return;
    if (!covers) return table(entry.pattern, entry.location);
    report(entry.location, "column", entry.pattern.table + "." + entry.column, closest_word(entry.column, names));
  }

  void trigger(const NameEntry& entry) {
    std::vector<std::string_view> names;
    for (const Relation* relation : catalog_.relations()) {
      for (const catalog::Trigger& trigger : relation->triggers) {
        if (matches_name(entry.value, trigger.name)) return;
        names.push_back(trigger.name);
      }
    }
    report(entry.location, "trigger", entry.value, closest_word(entry.value, names));
  }

 private:
  template <class Test>
  bool any_covered(const TablePattern& pattern, const Test& test) {
    const auto passes = [&](const Relation* relation) {
      const auto covered_in = [&](const std::string& schema) { return may_cover(pattern, {schema, relation->name}); };
      return (covered_in(relation->schema) || std::ranges::any_of(relation->other_schemas, covered_in)) &&
             test(*relation);
    };
    if (is_pattern(pattern.table)) return std::ranges::any_of(catalog_.relations(), passes);
    // Usually enough, which spares each guardfile's own policy a pass over the whole schema.
    const Relation* spelt_alike = catalog_.find_relation(pattern.schema, pattern.table, {});
    if (spelt_alike != nullptr && passes(spelt_alike)) return true;
    const auto named = by_name().find(pattern.table);
    return named != by_name().end() && std::ranges::any_of(named->second, passes);
  }

  const ByFoldedName& by_name() {
    if (by_name_.empty()) {
      for (const Relation* relation : catalog_.relations()) by_name_[fold_name(relation->name)].push_back(relation);
    }
    return by_name_;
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
  // Both are filled when first needed.
  ByFoldedName by_name_;
  std::vector<std::string_view> names_;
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
