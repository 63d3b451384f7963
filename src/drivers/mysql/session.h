#pragma once

#include <mysql.h>

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "src/drivers/mysql/dsn.h"

namespace guard::mysql_driver {

using Handle = Owned<MYSQL, mysql_close>;

// A connection with its settings pinned, and a watchdog for cancelled calls and the statement timeout. MySQL's own
// timeout covers only SELECT, and both engines let some statements end early without an error.
class Session {
 public:
  static Fallible<std::unique_ptr<Session>> open(Dsn dsn, uint64_t timeout_ms);
  Session(Handle handle, Dsn dsn, uint64_t timeout_ms);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  MYSQL* handle() const { return handle_.get(); }
  bool is_mariadb() const { return mariadb_connection(handle()) != 0; }
  const std::string& database() const { return dsn_.database; }
  bool usable() const { return !spoilt_; }
  void spoil() { spoilt_ = true; }
  // Whether the latest command failed in a way that can make the server roll the transaction back unasked.
  bool lost_a_lock() const { return lost_a_lock_; }

  Fallible<void> execute(std::string_view sql);
  // The last column of each row.
  Fallible<std::vector<std::string>> column(std::string_view sql);
  tl::unexpected<Failure> failure_of(MYSQL_STMT* statement);

  // Unless `stop_watch` comes before `deadline`, the session is abandoned then, or once the call is `cancelled`.
  void watch(Clock::time_point deadline, const CancelCheck* cancelled = nullptr);
  // Whether the watchdog struck.
  bool stop_watch();
  // Ends the session, and with it the running statement and transaction, here and on the server.
  void abandon();
  // Whether each query gives 1. It asks on a connection of its own, so this one may be lost.
  bool confirms(std::span<const std::string> queries) const;

 private:
  tl::unexpected<Failure> last_failure();
  tl::unexpected<Failure> failure(unsigned number, const char* sqlstate, const char* message);
  Clock::time_point next_look() const;
  void keep_watch();

  const Handle handle_;
  const Dsn dsn_;
  const uint64_t timeout_ms_;
  const int socket_;  // a duplicate, since the library closes its own on an error
  const unsigned long server_thread_;
  std::atomic<bool> spoilt_ = false;
  bool lost_a_lock_ = false;

  std::mutex mutex_;
  std::condition_variable changed_;
  Clock::time_point deadline_ = Clock::time_point::max();
  const CancelCheck* cancelled_ = nullptr;
  Clock::time_point wakes_at_ = Clock::time_point::max();
  bool struck_ = false;
  bool closing_ = false;
  std::thread watchdog_;
};

}  // namespace guard::mysql_driver
