#pragma once

#include <libpq-fe.h>

#include <memory>
#include <string>
#include <vector>

#include "src/drivers/driver.h"
#include "src/drivers/postgres/dsn.h"

namespace guard::postgres_driver {

using Result = Owned<PGresult, PQclear>;

inline std::string_view cell(const PGresult* result, int row, int column) {
  return {PQgetvalue(result, row, column), static_cast<size_t>(PQgetlength(result, row, column))};
}

// One of the driver's own statements.
struct Query {
  std::string sql;
  std::vector<std::string> params;

  // Gives the placeholder for it.
  std::string add(std::string param);
};

// A libpq connection in pipeline mode: `begin`, any commands, `flush`, their results in order, `finish` is one round
// trip and one transaction. Behind a pooler nothing outlives a transaction, so there `begin` pins the settings each
// time.
class Session {
 public:
  static Fallible<Session> open(const Dsn& dsn, const manifest::Manifest& manifest);

  PGconn* handle() const { return connection_.get(); }
  bool behind_pooler() const { return behind_pooler_; }
  bool usable() const;
  // The server may have stopped, or the connection may only be out of step. Either way it is of no more use.
  void spoil() { spoilt_ = true; }

  // Calls `work`, whose waits end early if the call is `cancelled`.
  auto unless(const CancelCheck& cancelled, auto work) {
    cancelled_ = &cancelled;
    auto outcome = work();
    cancelled_ = nullptr;
    return outcome;
  }

  // A writable transaction stays open after `finish`. Any other is read-only, and ends there.
  void begin(bool writable);
  void send(const Query& query);
  // Sends it all, and reads the answers to `begin`.
  Fallible<void> flush();
  // The next result, whatever its status. Null if the server is lost, or silent until `deadline`.
  Result receive(Clock::time_point deadline);
  Result receive() { return receive(deadline_); }
  Fallible<Result> receive_success();
  Failure failure_of(const PGresult* error) const;
  // Skips the results that are left.
  void finish();

  // A whole round trip of its own.
  Fallible<Result> query(const Query& query);
  Fallible<void> commit();
  void roll_back();
  // Stops the running statement, at the cost of the connection.
  void abandon();

 private:
  Session(Owned<PGconn, PQfinish> connection, uint64_t timeout_ms)
      : connection_(std::move(connection)), timeout_ms_(timeout_ms) {}
  Fallible<Result> round_trip(const Query& query);
  void await_input(Clock::time_point deadline);

  Owned<PGconn, PQfinish> connection_;
  uint64_t timeout_ms_;
  Query pins_;
  bool behind_pooler_ = false;
  bool spoilt_ = false;
  std::optional<Failure> given_up_;  // why we stopped waiting for the server
  int preamble_ = 0;
  Clock::time_point deadline_;
  const CancelCheck* cancelled_ = nullptr;
};

}  // namespace guard::postgres_driver
