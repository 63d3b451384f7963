#include "checks/findings.h"
#include "checks/sql_rules.h"

namespace guard::checks {
namespace {

void check_unsupported_construct(const Subject& subject, Findings& findings) {
  findings.add_problems(ProblemKind::Unsupported);
  for (const TriggerUse& trigger : subject.reach.triggers) {
    if (!trigger.opaque || !findings.judges(trigger.origin)) continue;
    Diagnostic& finding = findings.add(
        trigger.origin, fmt::format("trigger `{}` cannot be analysed, so it could reach any table", trigger.name));
    finding.label = "sets it off";
    finding.help = findings.with_way_out(trigger.origin, {});
  }
}

}  // namespace

constinit const Rule unsupported_construct{
    .name = "unsupported-construct",
    .summary = "The statement holds something that cannot be vouched for",
    .why =
        "What is not understood is refused. That covers executable comments, optimizer hints, text whose meaning "
        "depends on `sql_mode`, unknown operators, parts of the grammar that are not analysed, and statements "
        "past a size limit.\n\n"
        "Under a policy it also covers a trigger whose body cannot be analysed, and a table that a schema "
        "statement which could not be read may have changed.",
    .example = R"kdl(statement "SELECT id /*! , password_hash */ FROM users")kdl",
    .fix =
        "Write the statement without that construct; the finding says how. Vouch for a trigger with "
        "`allow-trigger`, and for an operator with `allow-function`.",
    .check = check_unsupported_construct,
};

}  // namespace guard::checks
