#include "checks/findings.h"
#include "checks/sql_rules.h"

namespace guard::checks {
namespace {

void check_multiple_statements(const Subject&, Findings& findings) {
  findings.add_problems(ProblemKind::MultipleStatements);
}

}  // namespace

constinit const Rule multiple_statements{
    .name = "multiple-statements",
    .summary = "The text holds more than one statement",
    .why =
        "A tool is one statement, so that its limits and its transaction are plain. One final `;` is fine, with "
        "comments after it.",
    .example = R"kdl(statement "DELETE FROM carts WHERE id = $1; DELETE FROM orders")kdl",
    .fix =
        "Give each statement its own grant. On PostgreSQL, writes that must happen together can be CTEs of one "
        "statement.",
    .check = check_multiple_statements,
};

}  // namespace guard::checks
