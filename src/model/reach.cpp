#include "src/model/reach.h"

#include <algorithm>

namespace guard {

bool Reach::writes() const { return std::ranges::any_of(tables, is_write, &TableUse::op); }

bool Reach::locks_rows() const {
  return std::ranges::any_of(effects, [](const Effect& effect) { return effect.kind == EffectKind::RowLock; });
}

bool Reach::trusted(Route route) const {
  while (route != direct && !steps[route].trusted) route = steps[route].from;
  return route != direct;
}

const Step* Reach::hop(Route route, StepKind kind) const {
  while (route != direct && steps[route].kind != kind) route = steps[route].from;
  return route == direct ? nullptr : &steps[route];
}

bool Reach::calls_unanalysed() const {
  return std::ranges::any_of(functions, [](const FunctionUse& use) {
    return use.trust != FunctionTrust::Harmless && use.trust != FunctionTrust::Analysed;
  });
}

}  // namespace guard
