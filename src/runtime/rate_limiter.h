#pragma once

#include <deque>
#include <mutex>
#include <optional>

#include "src/drivers/driver.h"

namespace guard {

// Lets at most `count` calls start in any `window`. Safe to share between threads.
class RateLimiter {
 public:
  RateLimiter(size_t count, Clock::duration window) : count_(count), window_(window) {}

  // Books the next turn and gives its time, unless that is further off than `patience`.
  std::optional<Clock::time_point> book(Clock::time_point now, Clock::duration patience);

 private:
  const size_t count_;
  const Clock::duration window_;
  std::mutex mutex_;
  std::deque<Clock::time_point> turns_;  // the latest, in order
};

}  // namespace guard
