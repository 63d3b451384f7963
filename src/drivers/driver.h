#pragma once

// What the runtime asks of a database engine.

#include <algorithm>
#include <chrono>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "src/drivers/cancellation.h"
#include "src/drivers/failure.h"
#include "src/manifest/manifest.h"

namespace guard {

using Clock = std::chrono::steady_clock;

template <auto release>
struct Releaser {
  void operator()(auto* handle) const { release(handle); }
};
// A C library's handle.
template <class Handle, auto release>
using Owned = std::unique_ptr<Handle, Releaser<release>>;

// A list is bound as text: an array literal for PostgreSQL, JSON for the others.
using BoundValue = std::variant<std::monostate, bool, int64_t, double, std::string>;

// Takes a result one value at a time, so that no driver holds more than a row.
class RowSink {
 public:
  virtual ~RowSink() = default;

  // Fails when these are not the columns that were checked. The driver then undoes any write.
  virtual Fallible<void> columns(std::span<const std::string_view> names) = 0;
  // False once the result is full: the driver gives no more values.
  virtual bool begin_row() = 0;
  virtual void end_row() = 0;

  virtual void null() = 0;
  virtual void boolean(bool value) = 0;
  virtual void integer(int64_t value) = 0;
  virtual void number(double value) = 0;
  // A decimal, date, time or UUID: a string that redaction leaves alone.
  virtual void exact(std::string_view value) = 0;
  virtual void text(std::string_view value) = 0;
  // Should be JSON, and is given as text if it is not.
  virtual void json(std::string_view value) = 0;
  virtual void bytes(std::string_view value) = 0;
  virtual void begin_array() = 0;
  virtual void end_array() = 0;
};

struct Call {
  const manifest::Tool& tool;
  std::span<const BoundValue> values;  // one for each param
  RowSink& rows;
  const CancelCheck& cancelled;
};

struct Written {
  uint64_t rows = 0;
  std::optional<int64_t> last_insert_id;
};

struct LiveColumn {
  std::string name;
  TypeKind kind = TypeKind::Any;
};

struct HeldPrivilege {
  std::string action;                        // as GRANT spells it
  std::optional<manifest::ObjectKind> kind;  // none for the whole server
  std::string schema;
  std::string name;
  std::string column;
};

struct Credential {
  std::vector<std::string> dangers;  // each completes "the credential ..."
  std::vector<HeldPrivilege> privileges;
  std::string default_schema;  // where the manifest names none
};

// One session, with its settings pinned and its statements cached. One thread uses it at a time.
class Connection {
 public:
  virtual ~Connection() = default;

  // A tool that writes runs in a transaction, which is committed only if `may_commit` agrees. Any other cannot write.
  virtual Fallible<Written> run(const Call& call) = 0;
  // False when the session is lost or spoilt, and must be closed.
  virtual bool reusable() const = 0;
  // Prepares without running.
  virtual Fallible<std::vector<LiveColumn>> describe(const manifest::Tool& tool) = 0;
  // Leaves the session unfit for calls.
  virtual Fallible<Credential> credential() = 0;
};

// A connection with more prepared statements than this is replaced, which frees them on the server too.
inline constexpr size_t max_cached_statements = 1024;
inline constexpr int default_connect_timeout_seconds = 10;

struct Driver {
  // Without `writable`, the session is read-only. The manifest outlives the connection.
  Fallible<std::unique_ptr<Connection>> (*connect)(const manifest::Manifest& manifest, std::string_view dsn,
                                                   bool writable);
};

inline bool needs_writable_transaction(const manifest::Tool& tool) { return tool.writes() || tool.locks_rows(); }

// The last check before a commit.
Fallible<Written> may_commit(const Call& call, const Written& written);

// Whether the statement itself makes such a write.
inline bool makes_write(const manifest::Tool& tool, std::initializer_list<manifest::WriteKind> kinds) {
  return std::any_of(tool.own_writes()->begin(), tool.own_writes()->end(), [&](const manifest::Write* write) {
    return std::ranges::find(kinds, write->kind()) != kinds.end();
  });
}

// The rest of a truncated read is skipped while that is cheaper than a new connection.
class SkipBudget {
 public:
  bool spent(size_t row_bytes) {
    bytes_ += row_bytes + row_overhead;
    return bytes_ > max_bytes || Clock::now() > deadline;
  }
  const Clock::time_point deadline = Clock::now() + std::chrono::milliseconds(20);

 private:
  static constexpr size_t row_overhead = 128;
  static constexpr size_t max_bytes = size_t{1} << 20;
  size_t bytes_ = 0;
};

// Whether the server has closed an idle session's socket, or sent its farewell there.
bool peer_hung_up(int socket);

}  // namespace guard
