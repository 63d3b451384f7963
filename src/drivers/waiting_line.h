#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <vector>

namespace guard {

// First come, first served. Safe to share between threads.
class WaitingLine {
 public:
  // Waits to be the first in line. False if it has had to `give_up`. Either way it is in line until it leaves.
  bool await_turn(const void* who, const std::function<bool()>& give_up);
  void leave(const void* who);

 private:
  std::mutex mutex_;
  std::condition_variable moved_;
  std::vector<const void*> line_;
};

}  // namespace guard
