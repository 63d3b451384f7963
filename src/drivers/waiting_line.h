#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>

namespace guard {

// First come, first served. Safe to share between threads.
class WaitingLine {
 public:
  // Waits to be the first in line. False if it has had to `give_up`. Either way it is in line until it leaves.
  bool await_turn(const void* who, const std::function<bool()>& give_up);
  void leave(const void* who);

 private:
  struct Place {
    const void* who;
    std::condition_variable first;  // its own, or each step of a long line would wake all of it
  };

  std::mutex mutex_;
  std::list<Place> line_;
};

}  // namespace guard
