#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "src/base/parallel.h"

namespace guard::catalog {

// Calls `make` with each index below `count` on all cores, and `use` with each index and its result: in order, one at
// a time, and as early as it can, so that few results are held at once.
template <class Make, class Use>
void make_and_use_in_order(size_t count, size_t batch, Make make, Use use) {
  std::vector<std::optional<decltype(make(count))>> results(count);
  std::mutex mutex;
  size_t used = 0;
  parallel_for(count, batch, [&](size_t index) {
    auto made = make(index);
    std::unique_lock lock(mutex);
    results[index] = std::move(made);
    // Whoever fills the first gap goes on as far as there are results.
    for (; used == index && index < count && results[index]; used = ++index) {
      lock.unlock();
      use(index, std::move(*results[index]));
      lock.lock();
    }
  });
}

}  // namespace guard::catalog
