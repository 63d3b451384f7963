#include "src/resolve/context.h"

#include "src/base/input_limits.h"

namespace guard::resolve {
namespace {

// A statement may nest limits::sql_depth deep, and so may each view beneath it.
constexpr int deepest_recursion = 4 * limits::sql_depth;
constexpr size_t steps_per_record = 100;

const PolicySet& policy_of(const Setting& setting) {
  static const PolicySet none;
  return setting.policy != nullptr ? *setting.policy : none;
}

}  // namespace

Context::Context(const Setting& setting, Memory memory)
    : setting(setting), policy(policy_of(setting)), memory(memory), graph(policy.has_scopes()) {}

const catalog::Viewpoint& Context::viewpoint() const {
  static const catalog::Viewpoint present;
  return at.body != nullptr ? at.body->viewpoint : present;
}

Problem& Context::problem(ProblemKind kind, Span span, std::string message, std::string help) {
  spend(steps_per_record, span);
  return reach.problems.emplace_back(Problem{kind, origin(span), std::move(message), std::move(help)});
}

Effect& Context::effect(EffectKind kind, Span span) {
  return reach.effects.emplace_back(Effect{.kind = kind, .origin = origin(span), .in_cte = at.in_cte});
}

void Context::spend(size_t steps, Span span) {
  steps_ += steps;
  if (steps_ > limits::resolver_steps) throw TooComplex{origin(span).span, "reaches too many tables and columns"};
}

int Context::standing() const {
  return (reach.trusted(at.route) ? 1 : 0) | (reach.as_caller(at.route) ? 2 : 0) |
         (reach.hop(at.route, StepKind::Trigger) != nullptr ? 4 : 0) |
         (reach.hop(at.route, StepKind::GeneratedColumn) != nullptr ? 8 : 0) | (replacing ? 16 : 0);
}

Nesting::Nesting(Context& context, Span span) : context_(context) {
  if (context.depth_ == deepest_recursion) throw TooComplex{context.origin(span).span, "is nested too deeply"};
  ++context.depth_;
}

Excursion::Excursion(Context& context, Span span, Step step, const catalog::Body* body) : Excursion(context, span) {
  context.spend(steps_per_record, span);
  step.from = context.at.route;
  context.reach.steps.push_back(std::move(step));
  context.at = {
      .route = static_cast<Route>(context.reach.steps.size() - 1), .anchor = context.origin(span).span, .body = body};
}

}  // namespace guard::resolve
