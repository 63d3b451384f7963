#include <algorithm>

#include "checks/findings.h"
#include "checks/sql_rules.h"

namespace guard::checks {
namespace {

std::string placeholder_for(const Subject& subject, const ScopedUse& use) {
  const bool numbered =
      subject.dialect == Dialect::Postgres ||
      (!subject.reach.placeholders.empty() && subject.reach.placeholders.front().mark != PlaceholderMark::Question);
  if (!numbered) return "?";
  const std::span<const Param> params = subject.grant != nullptr ? subject.grant->params : std::span<const Param>();
  const bool question = subject.dialect == Dialect::Sqlite &&
                        subject.reach.placeholders.front().mark == PlaceholderMark::NumberedQuestion;
  return fmt::format("{}{}", question ? '?' : '$',
                     std::ranges::find(params, use.param, &Param::name) - params.begin() + 1);
}

struct ScopeWording {
  std::string message;
  std::string help;
};

ScopeWording wording(const Subject& subject, const ScopedUse& use, const std::string& through) {
  const TableUse& table = subject.reach.tables[use.table];
  const std::string& name = table.table.name;
  const std::string mark = placeholder_for(subject, use);
  const std::string predicate = fmt::format("{}.{} = {}", table.alias.empty() ? name : table.alias, use.column, mark);
  switch (*use.fault) {
    case ScopeFault::ParamMissing:
      return {fmt::format("`{}`{} is scoped by param `{}`, which this statement lacks", name, through, use.param),
              fmt::format("declare `param \"{}\" type=\"string\" {{ value env \"...\" }}`, and add `{}`", use.param,
                          predicate)};
    case ScopeFault::ParamNotPinned:
      return {fmt::format("`{}`{} is scoped by param `{}`, which the caller can set", name, through, use.param),
              "pin the param to one value with a child such as `value env \"TENANT_ID\"`"};
    case ScopeFault::ParamCoerced:
      return {fmt::format("`{}.{}` is compared with the number `{}`, which several strings equal", name, use.column,
                          use.param),
              "declare the param with type=\"string\""};
    case ScopeFault::InsertsOtherValue:
      return {
          fmt::format("a row inserted into `{}`{} may not have `{}` as its `{}`", name, through, use.param, use.column),
          fmt::format("list `{}` among the columns, and give it `{}` in every row", use.column, mark)};
    case ScopeFault::ChangesColumn:
      return {fmt::format("the statement changes `{}.{}`{}, which would hand the row to another tenant", name,
                          use.column, through),
              fmt::format("leave `{}` as it is", use.column)};
    case ScopeFault::OverwritesOtherRow:
      return {fmt::format("the row of `{}` that this collides with{} may be another tenant's", name, through),
              fmt::format(
                  "{}give a `schema` in which every unique key holds `{}`",
                  is_mysql_family(subject.dialect) ? "" : fmt::format("use DO UPDATE with `WHERE {}`, or ", predicate),
                  use.column)};
    case ScopeFault::Unfiltered:
      break;
  }
  const std::string message = fmt::format("this use of `{}`{} is not confined to the rows where `{}` equals param `{}`",
                                          name, through, use.column, use.param);
  if (use.origin.route == direct)
    return {message, fmt::format("add `AND {}` to this query's WHERE, or to the ON that joins the table", predicate)};
  if (subject.reach.steps[use.origin.route].kind == StepKind::Cascade)
    return {message, fmt::format("make `{}` a part of the foreign key", use.column)};
  return {
      message,
      fmt::format(
          "filter on `{} = {}` where it reaches the table: a view must show that column, and only filter and project",
          use.column, mark)};
}

void check_unscoped_table(const Subject& subject, Findings& findings) {
  for (const ScopedUse& use : subject.reach.scoped) {
    if (!use.fault || !findings.judges(use.origin)) continue;
    ScopeWording words = wording(subject, use, findings.through(use.origin));
    Diagnostic& finding = findings.add(use.origin, std::move(words.message));
    finding.label = "reaches other tenants' rows";
    finding.related.push_back({"the policy scopes it here", use.scope_entry});
    finding.help = findings.with_way_out(use.origin, std::move(words.help));
  }
}

}  // namespace

constinit const Rule unscoped_table{
    .name = "unscoped-table",
    .summary = "A use of a `scope` table is not confined to one tenant's rows",
    .why =
        "Every use of a scoped table must provably keep to the rows where its column equals the scope's pinned "
        "param. Proof follows equalities that are joined by AND, through joins, and into views, CTEs and "
        "subqueries that only filter and project. An OR proves nothing; nor does an outer join's ON for its "
        "preserved side, or a filter above an aggregate, a window or a LIMIT.\n\n"
        "Every inserted row must take the param, an UPDATE may not change the column, and an upsert, a REPLACE or"
        " a cascade must be unable to meet another tenant's row.",
    .example = R"kdl(policy { scope "orders.tenant_id" param="tenant" }
// ...
statement "SELECT total FROM orders WHERE id = $1")kdl",
    .fix =
        "Declare the param with a `value`, so that no caller can set it, and add `AND orders.tenant_id = $2` "
        "beside each use. Where `?` cannot repeat, declare further params pinned to the same value.",
    .check = check_unscoped_table,
};

}  // namespace guard::checks
