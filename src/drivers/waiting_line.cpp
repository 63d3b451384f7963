#include "src/drivers/waiting_line.h"

#include "src/drivers/cancellation.h"

namespace guard {

bool WaitingLine::await_turn(const void* who, const std::function<bool()>& give_up) {
  std::unique_lock lock(mutex_);
  line_.push_back(who);
  while (line_.front() != who) {
    if (give_up()) return false;
    moved_.wait_for(lock, cancellation_interval);
  }
  return true;
}

void WaitingLine::leave(const void* who) {
  const std::scoped_lock lock(mutex_);
  std::erase(line_, who);
  moved_.notify_all();
}

}  // namespace guard
