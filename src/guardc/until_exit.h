#pragma once

#include <utility>

namespace guard::cli {

// Keeps a value for the rest of the process, which ends sooner if nothing frees its large structures piece by piece.
// Once for each type.
template <class T, class... Arguments>
T& until_exit(Arguments&&... arguments) {
  // Volatile, so that a leak checker still finds it.
  static T* volatile kept = nullptr;
  kept = new T(std::forward<Arguments>(arguments)...);
  return *kept;
}

}  // namespace guard::cli
