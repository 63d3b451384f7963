#include <algorithm>

#include "checks/findings.h"
#include "checks/sql_rules.h"
#include "src/base/text.h"

namespace guard::checks {
namespace {

void check_duplicate_column(const Subject& subject, Findings& findings) {
  const std::vector<ResultColumn>& result = subject.reach.result;
  for (auto column = result.begin(); column != result.end(); ++column) {
    const auto is_namesake = [&](const ResultColumn& earlier) { return same_word(earlier.name, column->name); };
    if (column->name.empty() || std::ranges::none_of(result.begin(), column, is_namesake)) continue;
    findings
        .add(Origin{column->span},
             fmt::format("the result has two columns named `{0}`; the second arrives as `{0}_2`", column->name))
        .help = "give it a name of its own with AS";
  }
}

}  // namespace

constinit const Rule duplicate_column{
    .name = "duplicate-column",
    .severity = Severity::Warning,
    .summary = "Two result columns share a name",
    .why =
        "A row arrives as an object, so the second column is renamed, with `_2` after its name. Callers cannot "
        "tell from that which column is which.",
    .example = R"kdl(statement "SELECT o.id, u.id FROM orders o JOIN users u ON u.id = o.user_id")kdl",
    .fix = "Give one of them an alias, as in `u.id AS user_id`.",
    .check = check_duplicate_column,
};

}  // namespace guard::checks
