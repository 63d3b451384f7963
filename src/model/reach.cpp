#include "src/model/reach.h"

#include <algorithm>

namespace guard {

bool Reach::writes() const {
  return std::ranges::any_of(tables,
                             [](const TableUse& use) { return use.op != TableOp::Read && use.op != TableOp::Lock; });
}

bool Reach::locks_rows() const {
  return std::ranges::any_of(effects, [](const Effect& effect) { return effect.kind == EffectKind::RowLock; });
}

bool Reach::as_caller(Route route) const {
  // A view lends its owner's rights to the tables that it names, but not to the functions that it calls.
  for (Route at = route; at != direct; at = steps[at].from) {
    if (!steps[at].as_caller && (at == route || steps[at].kind != StepKind::View)) return false;
  }
  return true;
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
