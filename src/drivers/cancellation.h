#pragma once

#include <chrono>
#include <functional>

namespace guard {

// Whether a call's caller has given up on it. Any thread may ask.
using CancelCheck = std::function<bool()>;
inline bool never_cancelled() { return false; }

// Whatever waits on a call's behalf asks this often.
inline constexpr std::chrono::milliseconds cancellation_interval(50);

}  // namespace guard
