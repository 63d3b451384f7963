#include "checks/findings.h"
#include "checks/sql_rules.h"

namespace guard::checks {
namespace {

void check_denied_table(const Subject& subject, Findings& findings) {
  for (const TableUse& use : subject.reach.tables) {
    const AccessVerdict verdict = access_of(subject, use);
    if (verdict.access != Access::None || !findings.judges(use.origin)) continue;
    Diagnostic& finding = findings.add(
        use.origin, fmt::format("{} `{}` is denied{}", use.view ? "view" : "table", use.table.name,
                                use.origin.route == direct ? "" : ", and is reached" + findings.through(use.origin)));
    finding.label = use.origin.route == direct ? "access is `none`" : fmt::format("reaches `{}`", use.table.name);
    finding.related.push_back(policy_line(verdict));
    finding.help = findings.with_way_out(
        use.origin, verdict.by_default
                        ? fmt::format("if callers may read it, add to the policy: table \"{}\" read", use.table.name)
                        : "leave the table out, or change its entry in the policy");
  }
}

}  // namespace

constinit const Rule denied_table{
    .name = "denied-table",
    .summary = "The statement reaches a table whose access is `none`",
    .why =
        "The table is off limits wherever it is named or reached: in a subquery or an unused CTE, behind a view, "
        "in a function, a trigger or a cascade. Even a count or a join shows something of its rows.",
    .example = R"kdl(policy { table secrets none }
// ...
statement "SELECT count(*) FROM secrets")kdl",
    .fix =
        "Leave the table out, or give it `read` or `write` in the policy. Where a trigger reaches it, as with an "
        "audit log, vouch for that trigger with `allow-trigger`.",
    .check = check_denied_table,
};

}  // namespace guard::checks
