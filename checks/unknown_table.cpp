#include "checks/findings.h"
#include "checks/sql_rules.h"

namespace guard::checks {
namespace {

void check_unknown_table(const Subject&, Findings& findings) { findings.add_problems(ProblemKind::UnknownTable); }

}  // namespace

constinit const Rule unknown_table{
    .name = "unknown-table",
    .summary = "The statement names a table that does not exist",
    .why =
        "With a schema, every table and view must be in it, so that a typo or a dropped table fails the check and"
        " not a call. A qualifier that names no table of the query is reported with or without a schema.",
    .example = R"kdl(statement "SELECT id FROM ordres")kdl",
    .fix =
        "Correct the name, or add the migration that creates the table to `schema`. A table outside the default "
        "schema needs its schema's name before it.",
    .check = check_unknown_table,
};

}  // namespace guard::checks
