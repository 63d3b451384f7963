#pragma once

#include <cstddef>
#include <functional>

namespace guard {

// Runs `work` on a stack that holds the deepest recursion that src/base/input_limits.h admits, libpg_query's included.
// All parsing and resolving belongs inside it.
void run_on_deep_stack(const std::function<void()>& work);

// Calls `work` once for each index below `count`, on all cores, `batch` indices at a time, and rethrows the first
// exception. It may nest: an inner loop takes only the cores that are idle.
void parallel_for(size_t count, size_t batch, const std::function<void(size_t)>& work);

}  // namespace guard
