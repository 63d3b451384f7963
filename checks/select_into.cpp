#include "checks/findings.h"
#include "checks/sql_rules.h"

namespace guard::checks {
namespace {

void check_select_into(const Subject& subject, Findings& findings) {
  for (const Effect& effect : subject.reach.effects) {
    const bool into = effect.kind == EffectKind::Into;
    // A trigger may keep its own values in variables, which no statement may read.
    const bool assigns = effect.kind == EffectKind::AssignVariable &&
                         (effect.name.starts_with("@@") || !findings.in_trigger(effect.origin));
    if ((!into && !assigns) || !findings.judges(effect.origin)) continue;
    Diagnostic& finding = findings.add(
        effect.origin,
        into ? fmt::format("the query stores its result{} instead of returning it", findings.through(effect.origin))
             : fmt::format("the statement sets the session variable `{}`{}", effect.name,
                           findings.through(effect.origin)));
    finding.help = findings.with_way_out(effect.origin,
                                         into ? "remove the INTO clause" : "use a window function or a CTE instead");
  }
}

}  // namespace

constinit const Rule select_into{
    .name = "select-into",
    .summary = "A query stores its result in a table, file or variable",
    .why =
        "`SELECT ... INTO` creates a table, writes a file on the server or sets a variable, and so does `@name :="
        " value`. A variable outlives the call, on a connection that other calls share.",
    .example = R"kdl(statement "SELECT id INTO order_ids FROM orders")kdl",
    .fix =
        "Return the rows instead. Number rows with `row_number() OVER (...)`, and copy them with `INSERT ... "
        "SELECT`.",
    .check = check_select_into,
};

}  // namespace guard::checks
