#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace guard::resolve {

// A column of one use of a table or subquery, or a placeholder.
using Var = uint32_t;
inline constexpr Var no_var = 0;

// The proof behind `scope`. A Var is *fixed* to a param when, in every row that can affect the statement's outcome, it
// equals that param or is the NULL of an outer join. The resolver records which Vars fix which; the least fixed point
// then never rests on a circle. While disabled, every Var is no_var and nothing is recorded.
class Confinement {
 public:
  explicit Confinement(bool enabled) : enabled_(enabled) {}

  bool enabled() const { return enabled_; }

  // Fixed once any one Var that implies it is.
  Var add() { return make(false); }
  // Fixed once every Var that implies it is, and there is at least one.
  Var add_gate() { return make(true); }
  // The hypothesis of an induction: fixed for as long as the Var that justifies it comes out fixed.
  Var add_hypothesis() { return make(false); }
  void justify(Var hypothesis, Var proof);
  // `from` may be no_var, which is never fixed and so shuts a gate for good.
  void imply(Var from, Var to);

  // Indexed by Var.
  std::vector<bool> fixed_by(std::span<const Var> params) const;

 private:
  struct Node {
    bool gate = false;
    uint32_t inputs = 0;
    std::vector<Var> implies;
  };

  struct Induction {
    Var hypothesis = no_var;
    Var proof = no_var;
  };

  Var make(bool gate);
  std::vector<bool> follow(std::vector<Var> pending) const;

  bool enabled_;
  std::vector<Node> nodes_;
  std::vector<Induction> inductions_;
};

}  // namespace guard::resolve
