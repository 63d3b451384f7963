#include "src/resolve/confinement.h"

#include <algorithm>

namespace guard::resolve {

Var Confinement::make(bool gate) {
  const Vec<Var> none(nodes_.get_allocator());
  if (nodes_.empty()) {
    constexpr size_t room_for_most_statements = 64;
    nodes_.reserve(room_for_most_statements);
    nodes_.push_back({.implies = none});  // no_var's
  }
  nodes_.push_back({.gate = gate, .implies = none});
  return static_cast<Var>(nodes_.size() - 1);
}

void Confinement::imply(Var from, Var to) {
  if (to == no_var) return;
  ++nodes_[to].inputs;
  if (from != no_var) nodes_[from].implies.push_back(to);
}

void Confinement::justify(Var hypothesis, Var proof) {
  if (enabled_) inductions_.push_back({hypothesis, proof});
}

std::vector<bool> Confinement::fixed_by(std::span<const Var> params) const {
  // Each round drops the hypotheses that failed. A long chain of failures drops them all.
  constexpr int most_rounds = 16;
  std::vector<Induction> standing(inductions_.begin(), inductions_.end());
  for (int round = 1;; ++round) {
    std::vector<Var> given(params.begin(), params.end());
    for (const Induction& induction : standing) given.push_back(induction.hypothesis);
    std::vector<bool> fixed = follow(std::move(given));
    if (std::erase_if(standing, [&](const Induction& each) { return !fixed[each.proof]; }) == 0) return fixed;
    if (round == most_rounds) standing.clear();
  }
}

std::vector<bool> Confinement::follow(std::vector<Var> pending) const {
  std::vector<bool> fixed(std::max<size_t>(nodes_.size(), no_var + 1));
  std::vector<uint32_t> fixed_inputs(fixed.size());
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
