#pragma once

#include <atomic>
#include <mutex>
#include <string_view>
#include <vector>

namespace guard {

// The calls that a client can still cancel by their id. Safe to share between threads.
class RunningCalls {
 public:
  // Each client numbers its own requests.
  struct Key {
    std::string_view client;
    std::string_view id;
    friend bool operator==(const Key&, const Key&) = default;
  };

  // Listed for as long as it lives. The key's text must live as long.
  class Entry {
   public:
    Entry(RunningCalls& list, Key key);
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry();

    bool cancelled() const { return cancelled_; }

   private:
    friend RunningCalls;
    RunningCalls& list_;
    const Key key_;
    std::atomic<bool> cancelled_ = false;
  };

  // A call that has ended, or never was, is no error.
  void cancel(Key key);

 private:
  std::mutex mutex_;
  std::vector<Entry*> entries_;
};

}  // namespace guard
