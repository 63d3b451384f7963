#pragma once

#include <array>
#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <mutex>

#include "src/runtime/answer.h"
#include "src/runtime/arguments.h"

namespace guard {

// Remembers writes by their idempotency key. When it is full it refuses new keys, since forgetting one early would
// let a retry write twice. Safe to share between threads.
class IdempotencyStore {
 public:
  static constexpr size_t default_capacity_bytes = size_t{32} << 20;

  explicit IdempotencyStore(std::chrono::milliseconds window, size_t capacity_bytes = default_capacity_bytes)
      : window_(window), capacity_bytes_(capacity_bytes) {}

  // Calls `write`, unless this tool has had the key before. A retry waits for a first call that is still running.
  Outcome once(std::string_view tool, const Binding& binding, const CancelCheck& cancelled,
               const std::function<Outcome()>& write);

 private:
  using Digest = std::array<unsigned char, 16>;
  struct Entry {
    Digest arguments;
    std::optional<Outcome> outcome;  // none while the call runs
  };
  using Entries = std::map<Digest, Entry>;
  struct Expiry {
    Clock::time_point time;
    Entries::iterator entry;
  };

  static Digest digest_of(std::string_view text);
  static size_t bytes_of(const Outcome& outcome);
  void forget_expired();
  void settle(Entries::iterator entry, const Outcome& outcome);

  const std::chrono::milliseconds window_;
  const size_t capacity_bytes_;
  std::mutex mutex_;
  std::condition_variable settled_;
  Entries entries_;
  std::deque<Expiry> expiries_;
  size_t bytes_ = 0;
};

}  // namespace guard
