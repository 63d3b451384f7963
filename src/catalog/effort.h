#pragma once

#include <cstddef>
#include <exception>

#include "src/base/input_limits.h"

namespace guard::catalog {

// Some schemas ask for work that outgrows their text: every statement changes every table. This bounds it.
// A step is about what it takes to compare two names, or to fill four bytes that stay.
class Effort {
 public:
  struct Exhausted : std::exception {};

  void allow_for(size_t script_bytes) { left_ += script_bytes * limits::replay_steps_per_byte; }
  // From then on it is only read, so threads can share it.
  void stop_counting() { counting_ = false; }

  void spend(size_t steps) {
    if (!counting_) return;
    if (steps > left_) throw Exhausted();
    left_ -= steps;
  }

 private:
  size_t left_ = limits::replay_steps;
  bool counting_ = true;
};

}  // namespace guard::catalog
