#include "checks/findings.h"
#include "checks/sql_rules.h"

namespace guard::checks {
namespace {

void check_unbounded_write(const Subject& subject, Findings& findings) {
  for (const Effect& effect : subject.reach.effects) {
    // A trigger answers only for the tables and columns that it touches.
    if (effect.bounded || !findings.judges(effect.origin) || findings.in_trigger(effect.origin)) continue;
    const bool merge = effect.kind == EffectKind::Merge;
    const std::string_view verb = merge ? "MERGE" : effect.kind == EffectKind::Update ? "UPDATE" : "DELETE";
    const std::string_view clause = merge ? "ON" : "WHERE";
    Diagnostic& finding = findings.add(
        effect.origin, effect.has_filter
                           ? fmt::format("the {} of this {}{} names no column of its own tables", clause, verb,
                                         findings.through(effect.origin))
                           : fmt::format("this {}{} has no {}", verb, findings.through(effect.origin), clause));
    finding.label = "could change every row";
    finding.help =
        findings.with_way_out(effect.origin, fmt::format("make its {} test a column, such as the table's key", clause));
  }
}

}  // namespace

constinit const Rule unbounded_write{
    .name = "unbounded-write",
    .summary = "An UPDATE, DELETE or MERGE is not tied to particular rows",
    .why =
        "A write whose WHERE (for MERGE, ON) is missing, or names no column of the statement's own tables, treats"
        " all rows alike: it changes every one or none. `WHERE 1 = 1` and `WHERE $1 > 0` are such filters.",
    .example = R"kdl(statement "UPDATE orders SET status = $1")kdl",
    .fix =
        "Filter on a column of the table, usually its key. Without a schema, a column named inside a subquery "
        "counts only with its table's name before it. `max-writes` then bounds the rows that one call may change.",
    .check = check_unbounded_write,
};

}  // namespace guard::checks
