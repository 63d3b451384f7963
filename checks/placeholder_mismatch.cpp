#include <algorithm>

#include "checks/findings.h"
#include "checks/sql_rules.h"

namespace guard::checks {
namespace {

std::string_view style_of(Dialect dialect) {
  if (dialect == Dialect::Postgres) return "write `$1`, `$2` and so on, in the order of the params";
  return dialect == Dialect::Sqlite ? "write `?` for each param in order, or `?1`, `?2` and so on"
                                    : "write `?` for each param, in order";
}

bool has_style(Dialect dialect, PlaceholderMark mark) {
  if (dialect == Dialect::Sqlite) return mark != PlaceholderMark::Named;
  return mark == (dialect == Dialect::Postgres ? PlaceholderMark::Dollar : PlaceholderMark::Question);
}

std::string list_form(Dialect dialect, const PlaceholderUse& use, const Param& param) {
  const std::string mark = use.mark == PlaceholderMark::Question
                               ? "?"
                               : fmt::format("{}{}", use.mark == PlaceholderMark::Dollar ? '$' : '?', use.number);
  if (dialect == Dialect::Postgres) return fmt::format("write `= ANY({0})`, or `<> ALL({0})` for NOT IN", mark);
  if (dialect == Dialect::Sqlite) return fmt::format("write `IN (SELECT value FROM json_each({}))`", mark);
  // A VARCHAR item would have a collation of its own, which clashes with most columns'.
  if (param.type == ParamType::String)
    return "write `IN (SELECT JSON_UNQUOTE(item) FROM JSON_TABLE(?, '$[*]' COLUMNS (item JSON PATH '$')) AS items)`";
  const std::string_view type = param.type == ParamType::Number ? "DOUBLE" : "BIGINT";
  return fmt::format("write `IN (SELECT item FROM JSON_TABLE(?, '$[*]' COLUMNS (item {} PATH '$')) AS items)`", type);
}

bool check_styles(const Subject& subject, Findings& findings) {
  for (const PlaceholderUse& use : subject.reach.placeholders) {
    const bool known = has_style(subject.dialect, use.mark);
    if (known && use.mark == subject.reach.placeholders.front().mark && use.number != 0) continue;
    const char* const message = use.mark == PlaceholderMark::Named ? "nothing binds a named placeholder"
                                : !known                           ? "this dialect has no such placeholder"
                                : use.number == 0                  ? "placeholders count from 1"
                                                                   : "the statement mixes two styles of placeholder";
    findings.add(Origin{use.span}, message).help = style_of(subject.dialect);
    return false;
  }
  return true;
}

void check_against_params(const Subject& subject, std::span<const Param> params, Findings& findings) {
  std::vector<bool> bound(params.size());
  bool beyond = false;
  for (const PlaceholderUse& use : subject.reach.placeholders) {
    if (use.number > params.size()) {
      Diagnostic& finding =
          findings.add(Origin{use.span},
                       fmt::format("placeholder {} has no param: the grant declares {}", use.number, params.size()));
      finding.label = "nothing binds this";
      finding.help = "declare one `param` for each placeholder, numbered from 1 without gaps";
      beyond = true;
      continue;
    }
    bound[use.number - 1] = true;
    const Param& param = params[use.number - 1];
    if (!param.list || use.role != PlaceholderRole::InListItem) continue;
    Diagnostic& finding = findings.add(
        Origin{use.span}, fmt::format("`{}` is a list, but `IN (...)` would take it for one value", param.name));
    finding.related.push_back({"declared here", param.location});
    finding.help = list_form(subject.dialect, use, param);
  }
  for (size_t i = 0; i < params.size() && !beyond; ++i) {
    if (bound[i]) continue;
    const Location statement = subject.statement.locate({0, static_cast<uint32_t>(subject.statement.text.size())});
    Diagnostic& finding = findings.add(
        statement, fmt::format("the statement has no placeholder {} for param `{}`", i + 1, params[i].name));
    finding.related.push_back({"declared here", params[i].location});
    finding.help = fmt::format("remove the param, or {}; a mark inside quotes or a comment is only text",
                               style_of(subject.dialect));
    return;
  }
}

void check_for_gaps(const Subject& subject, Findings& findings) {
  std::vector<PlaceholderUse> uses = subject.reach.placeholders;
  std::ranges::sort(uses, {}, &PlaceholderUse::number);
  uint32_t highest = 0;
  for (const PlaceholderUse& use : uses) {
    if (use.number > highest + 1) {
      findings.add(Origin{use.span}, fmt::format("placeholder {} is skipped", highest + 1));
      return;
    }
    highest = use.number;
  }
}

void check_placeholder_mismatch(const Subject& subject, Findings& findings) {
  findings.add_problems(ProblemKind::Placeholder);
  // A tree beside a parser's fault may lack parts, and their placeholders with them.
  const auto of_parser = [](const Problem& problem) {
    return problem.kind != ProblemKind::UnknownTable && problem.kind != ProblemKind::UnknownColumn;
  };
  if (!subject.reach.resolved || !check_styles(subject, findings) ||
      std::ranges::any_of(subject.reach.problems,
                          [&](const Problem& problem) { return problem.origin.route == direct && of_parser(problem); }))
    return;
  if (subject.grant != nullptr) return check_against_params(subject, subject.grant->params, findings);
  check_for_gaps(subject, findings);
}

}  // namespace

constinit const Rule placeholder_mismatch{
    .name = "placeholder-mismatch",
    .summary = "The placeholders do not match the params",
    .why =
        "The nth `param` binds `$n`, or the nth `?`. The numbers must run from 1 to the number of params, in one "
        "style that the dialect has: `$1` in PostgreSQL, `?` in MySQL and MariaDB, and `?`, `?1` or `$1` in "
        "SQLite. Nothing binds a named placeholder.\n\n"
        "A list binds as one value, so in `IN (?)` it would be compared whole and match nothing that was meant.",
    .example = R"kdl(statement "SELECT id FROM orders WHERE id = $1 AND status = $3"
param "id" type="integer"
param "status" type="string")kdl",
    .fix =
        "Declare one `param` for each placeholder, in order. Test against a list with `= ANY($1)` in PostgreSQL, "
        "`IN (SELECT value FROM json_each(?))` in SQLite, and JSON_TABLE in MySQL and MariaDB.",
    .check = check_placeholder_mismatch,
};

}  // namespace guard::checks
