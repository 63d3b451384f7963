#include "checks/findings.h"
#include "checks/sql_rules.h"

namespace guard::checks {
namespace {

std::string_view deed(TableOp op) {
  if (op == TableOp::Lock) return "locks rows of";
  return op == TableOp::Insert ? "inserts into" : op == TableOp::Update ? "updates" : "deletes from";
}

void check_read_only_table(const Subject& subject, Findings& findings) {
  for (const TableUse& use : subject.reach.tables) {
    if (use.op == TableOp::Read || !findings.judges(use.origin)) continue;
    const AccessVerdict verdict = access_of(subject, use);
    const bool needs_entry = subject.policy.empty() && subject.grant == nullptr;
    if (verdict.access != Access::Read && !needs_entry) continue;
    Diagnostic& finding =
        findings.add(use.origin, fmt::format("the statement {} `{}`{}, which is read-only", deed(use.op),
                                             use.table.name, findings.through(use.origin)));
    if (verdict.location) finding.related.push_back(policy_line(verdict));
    finding.help = findings.with_way_out(
        use.origin, fmt::format("if callers may change it, say so in the policy: table \"{}\" write", use.table.name));
  }
}

}  // namespace

constinit const Rule read_only_table{
    .name = "read-only-table",
    .summary = "The statement writes or locks a table that lacks `write`",
    .why =
        "Under a policy, only a `table NAME write` entry lets rows be inserted, changed, deleted or locked. That "
        "holds for the tables behind a view and for those that a trigger or a foreign key changes in turn. "
        "`guardc decide` needs the entry even with no policy.",
    .example = R"kdl(policy { table users read }
// ...
statement "UPDATE users SET name = $1 WHERE id = $2")kdl",
    .fix =
        "Give the table `write` in the policy. For a row lock in a join, lock only the writable table, with `FOR "
        "UPDATE OF`.",
    .check = check_read_only_table,
};

}  // namespace guard::checks
