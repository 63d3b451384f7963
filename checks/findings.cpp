#include "checks/findings.h"

#include <algorithm>

#include "grammar/sql/front_end.h"

namespace guard::checks {
namespace {

std::string describe(const Step& step) {
  switch (step.kind) {
    case StepKind::View:
      return fmt::format("view `{}`", step.name);
    case StepKind::Function:
      return fmt::format("function `{}`", step.name);
    case StepKind::Trigger:
      return fmt::format("trigger `{}`", step.name);
    case StepKind::Cascade:
      return fmt::format("a foreign key of `{}`", step.name);
    case StepKind::GeneratedColumn:
      return fmt::format("generated column `{}`", step.name);
    case StepKind::ContentTable:
      return fmt::format("full-text table `{}`", step.name);
    case StepKind::Inheritance:
      break;
  }
  return fmt::format("the rows shared with `{}`", step.name);
}

// Such a name needs no quoting, in SQL or in any KDL string.
bool is_plain_name(std::string_view name) {
  return std::ranges::all_of(
      name, [](char c) { return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_' || c == '.'; });
}

}  // namespace

bool Findings::judges(Origin origin) const {
  if (origin.route == direct) return true;
  return !subject_.reach.trusted(origin.route) && (!subject_.policy.empty() || !in_trigger(origin));
}

Diagnostic& Findings::add(Origin origin, std::string message) {
  const Reach& reach = subject_.reach;
  Route first_hop = origin.route;
  while (first_hop != direct && reach.steps[first_hop].from != direct) first_hop = reach.steps[first_hop].from;
  if (!reported_.emplace(rule_, origin.span.begin, first_hop).second) return dropped_.emplace();

  constexpr size_t most_hops_shown = 8;
  Diagnostic& finding = add(locate(origin.span), std::move(message));
  for (Route at = origin.route; at != direct && finding.related.size() < most_hops_shown; at = reach.steps[at].from) {
    const Step& step = reach.steps[at];
    if (step.defined_at) finding.related.push_back({"reached through " + describe(step), step.defined_at});
  }
  std::ranges::reverse(finding.related);
  return finding;
}

Diagnostic& Findings::add(Location location, std::string message) {
  return diagnostics_.emplace_back(Diagnostic{rule_->severity, rule_->name, std::move(message), location});
}

void Findings::add_problems(ProblemKind kind) {
  for (const Problem& problem : subject_.reach.problems) {
    if (problem.kind != kind || !judges(problem.origin)) continue;
    const bool own = problem.origin.route == direct;
    Diagnostic& finding =
        add(problem.origin,
            own ? problem.message : fmt::format("{} (reached{})", problem.message, through(problem.origin)));
    finding.help = with_way_out(problem.origin, problem.help);
    if (problem.cause) finding.related.push_back({"this statement could not be read", problem.cause});
    if (problem.suggestion.empty() || !own) continue;
    finding.help = fmt::format("did you mean `{}`?", problem.suggestion);
    if (is_plain_name(problem.suggestion)) {
      finding.fix = Fix{fmt::format("Write `{}`", problem.suggestion), {{finding.location, problem.suggestion}}};
    }
  }
}

Location Findings::locate(Span span) {
  const std::string_view text = subject_.statement.text;
  if (span.empty()) {
    if (!tokens_) tokens_ = sql::tokenize(subject_.dialect, text);
    span = sql::exact_span(text, *tokens_, span);
  }
  return subject_.statement.locate(span);
}

std::string Findings::through(Origin origin) const {
  return origin.route == direct ? std::string() : " through " + describe(subject_.reach.steps[origin.route]);
}

std::string Findings::with_way_out(Origin origin, std::string help) const {
  const Step* trigger = subject_.reach.hop(origin.route, StepKind::Trigger);
  const Step* routine = trigger != nullptr ? trigger : subject_.reach.hop(origin.route, StepKind::Function);
  if (routine == nullptr) return help;
  return fmt::format("{}{}if {} is safe to set off, say so in the policy: allow-{} \"{}\"", help,
                     help.empty() ? "" : "; or, ", describe(*routine), trigger != nullptr ? "trigger" : "function",
                     routine->name);
}

AccessVerdict access_of(const Subject& subject, const TableUse& use) {
  // Nobody lists every partition. A parent or partition counts where the policy speaks of it, but not by default.
  const bool kin = use.origin.route != direct && subject.reach.steps[use.origin.route].kind == StepKind::Inheritance;
  return kin ? subject.policy.stated_access(use.table) : subject.policy.access(use.table);
}

Related policy_line(const AccessVerdict& verdict) {
  return {verdict.by_default ? "it has no `table` entry, so this policy's default applies" : "the policy says so here",
          verdict.location};
}

}  // namespace guard::checks
