#include "src/resolve/confinement.h"

#include <algorithm>

namespace guard::resolve {

Var Confinement::make(bool gate) {
  if (!enabled_) return no_var;
  nodes_.resize(std::max<size_t>(nodes_.size(), no_var + 1));
  nodes_.push_back({.gate = gate});
  return static_cast<Var>(nodes_.size() - 1);
}

void Confinement::imply(Var from, Var to) {
  if (to == no_var) return;
  ++nodes_[to].inputs;
  if (from != no_var) nodes_[from].implies.push_back(to);
}

std::vector<bool> Confinement::fixed_by(std::span<const Var> params) const {
  std::vector<bool> fixed(std::max<size_t>(nodes_.size(), no_var + 1));
  std::vector<uint32_t> fixed_inputs(fixed.size());
  std::vector<Var> pending(params.begin(), params.end());
  while (!pending.empty()) {
    const Var var = pending.back();
    pending.pop_back();
    if (var == no_var || fixed[var]) continue;
    fixed[var] = true;
    for (const Var next : nodes_[var].implies) {
      if (!nodes_[next].gate || ++fixed_inputs[next] == nodes_[next].inputs) pending.push_back(next);
    }
  }
  return fixed;
}

}  // namespace guard::resolve
