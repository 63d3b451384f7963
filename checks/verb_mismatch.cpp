#include "checks/findings.h"
#include "checks/sql_rules.h"

namespace guard::checks {
namespace {

void check_verb_mismatch(const Subject& subject, Findings& findings) {
  if (subject.grant == nullptr || !subject.grant->reading_verb) return;
  for (const Effect& effect : subject.reach.effects) {
    const bool locks = effect.kind == EffectKind::RowLock;
    const bool of_session = effect.kind == EffectKind::Into || effect.kind == EffectKind::AssignVariable ||
                            effect.kind == EffectKind::ReadVariable;
    if (of_session || findings.in_trigger(effect.origin)) continue;
    Diagnostic& finding = findings.add(
        effect.origin, fmt::format("`{}` is a reading verb, but the statement {}{}", subject.grant->verb.value,
                                   locks ? "locks rows" : "writes", findings.through(effect.origin)));
    finding.label = locks ? "locks rows" : "writes";
    finding.related.push_back({"this verb promises to change nothing", subject.grant->verb.location});
    finding.help = locks ? "remove the lock, or use a writing verb such as `claim`"
                         : "use a writing verb, such as `create`, `edit` or `delete`";
  }
}

}  // namespace

constinit const Rule verb_mismatch{
    .name = "verb-mismatch",
    .summary = "A tool with a reading verb writes or locks rows",
    .why =
        "Callers, and the people who approve their calls, take `get`, `view`, `list`, `list-*`, `search`, `find`,"
        " `count`, `read`, `show`, `fetch`, `lookup`, `describe`, `query` and `select` to change nothing. A write"
        " or a row lock breaks that at any depth: in a CTE, a subquery, a view or a function.",
    .example = R"kdl(can list orders {
    sql { statement "WITH gone AS (DELETE FROM orders WHERE id = 1 RETURNING id) SELECT id FROM gone" }
})kdl",
    .fix =
        "Remove the write or the lock, or name the tool with a verb that says what it does, such as `create`, "
        "`edit` or `delete`.",
    .check = check_verb_mismatch,
};

}  // namespace guard::checks
