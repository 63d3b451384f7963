#pragma once

#include <cstdint>
#include <span>

#include "src/resolve/memory.h"

namespace guard::resolve {

// A column of one use of a table or subquery, or a placeholder.
using Var = uint32_t;
inline constexpr Var no_var = 0;

// The proof behind `scope`. A Var is *fixed* to a param when, in every row that can affect the statement's outcome, it
// equals that param or is the NULL of an outer join. The resolver records which Vars fix which; the least fixed point
// then never rests on a circle. While disabled, every Var is no_var and nothing is recorded.
class Confinement {
 public:
  Confinement(Memory memory, bool enabled) : enabled_(enabled), nodes_(memory), inductions_(memory) {}

  bool enabled() const { return enabled_; }

  // Fixed once any one Var that implies it is.
  Var add() { return enabled_ ? make(false) : no_var; }
  // Fixed once every Var that implies it is, and there is at least one.
  Var add_gate() { return enabled_ ? make(true) : no_var; }
  // The hypothesis of an induction: fixed for as long as the Var that justifies it comes out fixed.
  Var add_hypothesis() { return add(); }
  void justify(Var hypothesis, Var proof);
  // `from` may be no_var, which is never fixed and so shuts a gate for good.
  void imply(Var from, Var to);

  // Indexed by Var.
  std::vector<bool> fixed_by(std::span<const Var> params) const;

 private:
  struct Node {
    bool gate = false;
    uint32_t inputs = 0;
    Vec<Var> implies;
  };

  struct Induction {
    Var hypothesis = no_var;
    Var proof = no_var;
  };

  Var make(bool gate);
  std::vector<bool> follow(std::vector<Var> pending) const;

  bool enabled_;
  Vec<Node> nodes_;
  Vec<Induction> inductions_;
};

}  // namespace guard::resolve
