#include "checks/findings.h"
#include "checks/sql_rules.h"

namespace guard::checks {
namespace {

void check_statement_kind(const Subject&, Findings& findings) { findings.add_problems(ProblemKind::StatementKind); }

}  // namespace

constinit const Rule statement_kind{
    .name = "statement-kind",
    .summary = "The statement is neither a query nor a change to rows",
    .why =
        "Only SELECT, VALUES, TABLE, INSERT, UPDATE, DELETE, REPLACE and MERGE have a reach that can be worked "
        "out and bounded. DDL, GRANT, SET, CALL, COPY, SHOW, EXPLAIN, PRAGMA and the rest change or show the "
        "database itself.",
    .example = R"kdl(statement "TRUNCATE orders")kdl",
    .fix =
        "Write it as a query or a bounded write. To let callers see tables and columns, use `expose-schema` in "
        "the policy.",
    .check = check_statement_kind,
};

}  // namespace guard::checks
