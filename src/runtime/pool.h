#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "src/drivers/driver.h"
#include "src/drivers/waiting_line.h"

namespace guard {

// The connections to a manifest's database, opened as calls need them. Safe to share between threads.
class Pool {
 public:
  Pool(const manifest::Manifest& manifest, Driver driver);
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool();

  size_t max_connections() const { return max_connections_; }

  // Lends a connection to `work`, and a new one for a second try if an old one proves stale.
  template <class Work>
  Fallible<Written> with_connection(const CancelCheck& cancelled, Work work) {
    for (bool first_try = true;; first_try = false) {
      auto lease = borrow(first_try, cancelled);
      if (!lease) return tl::unexpected(lease.error());
      auto outcome = work(*lease->connection);
      if (outcome || outcome.error().aftermath != Aftermath::Retryable || !lease->used_before) return outcome;
    }
  }

  // A connection that is the caller's own.
  Fallible<std::unique_ptr<Connection>> connect();

 private:
  struct GiveBack {
    Pool* pool;
    void operator()(Connection* connection) const { pool->give_back(std::unique_ptr<Connection>(connection)); }
  };
  struct Lease {
    std::unique_ptr<Connection, GiveBack> connection;
    bool used_before = false;
  };
  struct Idle {
    std::unique_ptr<Connection> connection;
    Clock::time_point since;
  };

  Fallible<Lease> borrow(bool may_reuse, const CancelCheck& cancelled);
  Fallible<void> await_room(std::unique_lock<std::mutex>& lock, const CancelCheck& cancelled);
  void give_back(std::unique_ptr<Connection> connection);
  void close_idle_connections();

  const manifest::Manifest& manifest_;
  const Driver driver_;
  const size_t max_connections_;
  const std::chrono::milliseconds idle_timeout_;

  std::mutex mutex_;
  std::condition_variable returned_;
  std::condition_variable closing_;
  std::vector<Idle> idle_;  // the oldest first
  size_t lent_ = 0;
  size_t waiting_ = 0;
  WaitingLine line_;
  std::string dsn_;
  bool closed_ = false;
  std::thread reaper_;
};

}  // namespace guard
