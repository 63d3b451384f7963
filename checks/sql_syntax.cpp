#include "checks/findings.h"
#include "checks/sql_rules.h"

namespace guard::checks {
namespace {

void check_sql_syntax(const Subject&, Findings& findings) { findings.add_problems(ProblemKind::Syntax); }

}  // namespace

constinit const Rule sql_syntax{
    .name = "sql-syntax",
    .summary = "The statement is not valid in its database's dialect",
    .why =
        "A statement that the dialect's grammar cannot parse cannot be vouched for, and would fail at its first "
        "call. An empty statement, a NUL character and lists of values that do not fit their columns count too.",
    .example = R"kdl(statement "SELECT id FROM orders WHERE")kdl",
    .fix =
        "Correct the SQL, and check that `database` names the right driver. `guardc --version` shows the version "
        "of each grammar; syntax newer than that has to be written the older way.",
    .check = check_sql_syntax,
};

}  // namespace guard::checks
