#include "checks/findings.h"
#include "checks/sql_rules.h"

namespace guard::checks {
namespace {

void check_unknown_column(const Subject&, Findings& findings) { findings.add_problems(ProblemKind::UnknownColumn); }

}  // namespace

constinit const Rule unknown_column{
    .name = "unknown-column",
    .summary = "The statement names a column that does not exist, or that two tables have",
    .why =
        "With a schema, every column must be in it, so that a typo or a dropped column fails the check and not a "
        "call. Without one, only names that no table could supply are reported.",
    .example = R"kdl(statement "SELECT totl FROM orders")kdl",
    .fix = "Correct the name, or put its table's name before it.",
    .check = check_unknown_column,
};

}  // namespace guard::checks
