#include "src/runtime/rate_limiter.h"

namespace guard {

std::optional<Clock::time_point> RateLimiter::book(Clock::time_point now, Clock::duration patience) {
  const std::scoped_lock lock(mutex_);
  while (!turns_.empty() && now - turns_.front() >= window_) turns_.pop_front();
  if (turns_.size() < count_) return turns_.emplace_back(turns_.empty() ? now : std::max(now, turns_.back()));
  if (window_ - patience > now - turns_.front()) return std::nullopt;
  turns_.push_back(turns_.front() + window_);
  turns_.pop_front();
  return turns_.back();
}

}  // namespace guard
