#include "src/resolve/context.h"

namespace guard::resolve {
namespace {

constexpr size_t steps_per_record = 100;

const PolicySet& policy_of(const Setting& setting) {
  static const PolicySet none;
  return setting.policy != nullptr ? *setting.policy : none;
}

// Whether the engine checks what comes by this route against the caller's privileges.
bool checked_as_caller(const Reach& reach, Route route) {
  // A view lends its owner's rights to the tables that it names, but not to the functions that it calls.
  for (Route at = route; at != direct; at = reach.steps[at].from) {
    if (!reach.steps[at].as_caller && (at == route || reach.steps[at].kind != StepKind::View)) return false;
  }
  return true;
}

}  // namespace

Context::Context(const Setting& setting, Memory memory, Reach& reach)
    : setting(setting),
      policy(policy_of(setting)),
      memory(memory),
      reach(reach),
      graph(memory, policy.has_scopes()),
      obligations(memory),
      placeholder_vars(memory),
      memos_(memory) {}

const catalog::Viewpoint& Context::viewpoint() const {
  static const catalog::Viewpoint present;
  return at.body != nullptr ? at.body->viewpoint : present;
}

Problem& Context::problem(ProblemKind kind, Span span, std::string message, std::string help) {
  spend(steps_per_record, span);
  return reach.problems.emplace_back(Problem{kind, origin(span), std::move(message), std::move(help)});
}

void Context::doubt(DoubtKind kind, Span span, std::string_view name, std::string_view declared) {
  if (at.route != direct) return;
  spend(steps_per_record, span);
  reach.doubtful_names.push_back({kind, span, std::string(name), std::string(declared)});
}

Effect& Context::effect(EffectKind kind, Span span) {
  return reach.effects.emplace_back(Effect{.kind = kind, .origin = origin(span), .in_cte = at.in_cte});
}

void Context::give_up(Span span, std::string_view reason) const { throw TooComplex{origin(span).span, reason}; }

int Context::standing() const {
  return (reach.trusted(at.route) ? 1 : 0) | (checked_as_caller(reach, at.route) ? 2 : 0) | (in_trigger() ? 4 : 0) |
         (reach.hop(at.route, StepKind::GeneratedColumn) != nullptr ? 8 : 0) | (replacing ? 16 : 0) |
         (rows_vouched_for ? 32 : 0);
}

Step content_step(const catalog::Relation& relation) {
  return {.kind = StepKind::ContentTable, .name = relation.name, .defined_at = relation.location};
}

Step view_step(const catalog::Relation& view) {
  return {.kind = StepKind::View, .name = view.name, .defined_at = view.location, .as_caller = view.as_caller};
}

Step kin_step(const catalog::Relation& kin) {
  return {.kind = StepKind::Inheritance, .name = kin.name, .defined_at = kin.location};
}

Excursion::Excursion(Context& context, Span span, Step step, const catalog::Body* body) : Excursion(context, span) {
  context.spend(steps_per_record, span);
  step.from = context.at.route;
  context.reach.steps.push_back(std::move(step));
  context.at = {
      .route = static_cast<Route>(context.reach.steps.size() - 1), .anchor = context.origin(span).span, .body = body};
}

}  // namespace guard::resolve
