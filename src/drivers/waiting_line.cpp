#include "src/drivers/waiting_line.h"

#include "src/drivers/cancellation.h"

namespace guard {

bool WaitingLine::await_turn(const void* who, const std::function<bool()>& give_up) {
  std::unique_lock lock(mutex_);
  Place& place = line_.emplace_back();
  place.who = who;
  while (line_.front().who != who) {
    if (give_up()) return false;
    place.first.wait_for(lock, cancellation_interval);
  }
  return true;
}

void WaitingLine::leave(const void* who) {
  const std::scoped_lock lock(mutex_);
  line_.remove_if([&](const Place& place) { return place.who == who; });
  if (!line_.empty()) line_.front().first.notify_one();
}

}  // namespace guard
