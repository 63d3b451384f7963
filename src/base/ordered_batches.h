#pragma once

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <span>

#include "src/base/parallel.h"

namespace guard {

// Cuts `items` into spans, and calls `use(make(batch))` for each. `make` runs on all cores, and
// `use` on one at a time, in order. So the outcome is that of a plain loop, and few batches exist at once.
template <class Items, class Make, class Use>
void for_batches_in_order(const Items& items, size_t batch_size, Make make, Use use) {
  std::mutex mutex;
  std::condition_variable turn_passed;
  size_t turn = 0;
  bool failed = false;
  parallel_for((items.size() + batch_size - 1) / batch_size, 1, [&](size_t batch) {
    try {
      const auto rest = std::span(items).subspan(batch * batch_size);
      auto made = make(rest.first(std::min(batch_size, rest.size())));
      std::unique_lock lock(mutex);
      turn_passed.wait(lock, [&] { return turn == batch || failed; });
      if (failed) return;
      lock.unlock();
      use(made);
      lock.lock();
      ++turn;
      turn_passed.notify_all();
    } catch (...) {
      const std::scoped_lock lock(mutex);
      failed = true;
      turn_passed.notify_all();
      throw;
    }
  });
}

}  // namespace guard
