#include "checks/findings.h"
#include "checks/sql_rules.h"

namespace guard::checks {
namespace {

void check_doubtful_name(const Subject& subject, Findings& findings) {
  for (const DoubtfulName& doubt : subject.reach.doubtful_names) {
    const auto warn = [&](std::string_view why, std::string help) {
      findings.add(Origin{doubt.span}, fmt::format("`{}` {}", doubt.name, why)).help = std::move(help);
    };
    switch (doubt.kind) {
      case DoubtKind::LetterCase:
        warn(fmt::format("means `{}` only on a server that ignores case, which on Linux is not the default",
                         doubt.declared),
             fmt::format("write `{}`", doubt.declared));
        break;
      case DoubtKind::OuterSortKey:
        warn("is an outer query's, and older versions of SQLite do not look there from ORDER BY or GROUP BY",
             "select the value under an alias, and sort or group by that");
        break;
      case DoubtKind::PastRightJoin:
        warn("is on the left of a RIGHT JOIN, whose right side does not see it", "use an inner or a LEFT JOIN");
        break;
      case DoubtKind::HavingUnlisted:
        warn("is neither selected nor grouped by, so HAVING does not see it",
             "move the test to WHERE, or select the value and test its alias");
        break;
    }
  }
}

}  // namespace

constinit const Rule doubtful_name{
    .name = "doubtful-name",
    .severity = Severity::Warning,
    .summary = "The server may not find a name where it stands",
    .why =
        "MySQL and MariaDB match tables and their aliases by letter case unless `lower_case_table_names` is set. "
        "Outside an aggregate their HAVING sees only the columns that are selected or grouped by, and the right side "
        "of a RIGHT JOIN does not see the left. Older versions of SQLite, such as 3.40, do not let ORDER BY or GROUP "
        "BY name an outer query's column.\n\n"
        "On such a server every call of the tool fails. The other rules judge the name as if it were found.",
    .example = R"kdl(database mysql { value env "DSN" }
// ...
statement "SELECT O.id FROM orders o")kdl",
    .fix =
        "Spell a table or alias as it is declared. For HAVING, ORDER BY and GROUP BY, select the value under an alias "
        "and use that.",
    .check = check_doubtful_name,
};

}  // namespace guard::checks
