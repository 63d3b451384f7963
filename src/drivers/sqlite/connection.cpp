#include "src/drivers/sqlite/connection.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <thread>
#include <unordered_map>
#include <utility>

#include "src/base/overloaded.h"
#include "src/base/text.h"
#include "src/drivers/sqlite/dsn.h"
#include "src/drivers/sqlite/errors.h"
#include "src/drivers/waiting_line.h"

namespace guard::sqlite_driver {
namespace {

using manifest::view;

using Database = Owned<sqlite3, sqlite3_close>;
using Statement = Owned<sqlite3_stmt, sqlite3_finalize>;
using Running = Owned<sqlite3_stmt, sqlite3_reset>;

constexpr int steps_between_deadline_checks = 1000;

struct Plan {
  Statement statement;
  std::vector<int> slots;  // SQLite's index for each param
};

int bind_value(sqlite3_stmt* statement, int slot, const BoundValue& value) {
  return std::visit(Overloaded{
                        [&](std::monostate) { return sqlite3_bind_null(statement, slot); },
                        [&](bool flag) { return sqlite3_bind_int(statement, slot, flag ? 1 : 0); },
                        [&](int64_t integer) { return sqlite3_bind_int64(statement, slot, integer); },
                        [&](double number) { return sqlite3_bind_double(statement, slot, number); },
                        [&](const std::string& text) {
                          return sqlite3_bind_text64(statement, slot, text.data(), text.size(), SQLITE_STATIC,
                                                     SQLITE_UTF8);
                        },
                    },
                    value);
}

std::string_view content_of(sqlite3_value* value) {
  const void* data = sqlite3_value_type(value) == SQLITE_TEXT ? sqlite3_value_text(value) : sqlite3_value_blob(value);
  return {static_cast<const char*>(data), static_cast<size_t>(sqlite3_value_bytes(value))};
}

void give_value(sqlite3_stmt* statement, int column, RowSink& rows) {
  constexpr unsigned json_subtype = 'J';
  const auto declared_as = [&](std::string_view one, std::string_view other) {
    const char* type = sqlite3_column_decltype(statement, column);
    return type != nullptr && (equal_ignoring_ascii_case(type, one) || equal_ignoring_ascii_case(type, other));
  };
  sqlite3_value* value = sqlite3_column_value(statement, column);
  switch (sqlite3_value_type(value)) {
    case SQLITE_INTEGER:
      return rows.integer(sqlite3_value_int64(value));
    case SQLITE_FLOAT:
      return rows.number(sqlite3_value_double(value));
    case SQLITE_TEXT:
      return sqlite3_value_subtype(value) == json_subtype || declared_as("json", "jsonb")
                 ? rows.json(content_of(value))
                 : rows.text(content_of(value));
    case SQLITE_BLOB:
      return rows.bytes(content_of(value));
    default:
      return rows.null();
  }
}

// Counts the rows that REPLACE deletes from the statement's own table, which sqlite3_changes leaves out.
struct Displaced {
  const manifest::Tool& tool;
  uint64_t rows = 0;

  static void note(void* self, sqlite3* database, int operation, const char*, const char* table, sqlite3_int64,
                   sqlite3_int64) {
    if (operation != SQLITE_DELETE || sqlite3_preupdate_depth(database) > 0) return;
    auto& displaced = *static_cast<Displaced*>(self);
    const auto& reached = *displaced.tool.tables();
    displaced.rows += std::any_of(reached.begin(), reached.end(), [&](const manifest::ReachedTable* one) {
      return equal_ignoring_ascii_case(view(one->name()), table);
    });
  }
};

// SQLite keeps no queue for its lock: whoever asks at the right moment gets it, and under steady writes another
// starves. So our own connections line up here. A process serves one database.
WaitingLine& lock_queue() {
  static WaitingLine queue;
  return queue;
}

// When SQLite should stop working, or waiting for a lock.
struct Patience {
  std::chrono::milliseconds for_locks;
  Clock::time_point deadline = Clock::time_point::max();
  const CancelCheck* cancelled = nullptr;
  Clock::time_point locked_since;
  bool in_line = false;

  bool spent() const { return Clock::now() > deadline || (cancelled != nullptr && (*cancelled)()); }
  bool spent_on_lock() const { return spent() || Clock::now() >= locked_since + for_locks; }
  void end_call() {
    deadline = Clock::time_point::max();
    cancelled = nullptr;
  }

  bool await_turn() {
    if (std::exchange(in_line, true)) return true;
    locked_since = Clock::now();
    return lock_queue().await_turn(this, [this] { return spent_on_lock(); });
  }
  static void leave_line(Patience* self) {
    if (std::exchange(self->in_line, false)) lock_queue().leave(self);
  }

  static int on_progress(void* self) { return static_cast<Patience*>(self)->spent() ? 1 : 0; }
  static int on_lock(void* self, int tries) {
    auto& patience = *static_cast<Patience*>(self);
    if (tries == 0) patience.locked_since = Clock::now();
    // What only reads lines up once it has found the database locked.
    if (!patience.await_turn()) return 0;
    if (patience.spent_on_lock()) return 0;
    std::this_thread::sleep_for(std::min(std::chrono::milliseconds(tries + 1), cancellation_interval));
    return 1;
  }
};

// Whatever may meet a lock holds one.
using PlaceInLine = Owned<Patience, Patience::leave_line>;

class SqliteConnection final : public Connection {
 public:
  SqliteConnection(Database database, uint64_t timeout_ms, uint64_t busy_timeout_ms)
      : database_(std::move(database)),
        timeout_ms_(timeout_ms),
        patience_{std::chrono::milliseconds(std::min(busy_timeout_ms, timeout_ms))} {
    sqlite3_progress_handler(handle(), steps_between_deadline_checks, Patience::on_progress, &patience_);
    sqlite3_busy_handler(handle(), Patience::on_lock, &patience_);
  }

  Fallible<Written> run(const Call& call) override {
    patience_.deadline = Clock::now() + std::chrono::milliseconds(timeout_ms_);
    patience_.cancelled = &call.cancelled;
    const PlaceInLine place(&patience_);
    const bool writes = call.tool.writes();
    auto written = set_query_only(!writes).and_then(
        [&] { return writes ? write(call) : step_through(call).map([] { return Written{}; }); });
    patience_.end_call();
    if (!written && call.cancelled()) written = call_cancelled();
    if (written && writes) written = may_commit(call, *written);
    if (written && writes) written = commit().map([&] { return *written; });
    if (in_transaction()) sqlite3_exec(handle(), "ROLLBACK", nullptr, nullptr, nullptr);
    return written;
  }

  bool reusable() const override { return !in_transaction() && plans_.size() <= max_cached_statements; }

  Fallible<std::vector<LiveColumn>> describe(const manifest::Tool& tool) override {
    const PlaceInLine place(&patience_);
    return plan_of(tool).map([&](const Plan* plan) {
      std::vector<LiveColumn> columns;
      for (const std::string_view name : column_names(plan->statement.get())) columns.push_back({std::string(name)});
      return columns;
    });
  }

  Fallible<Credential> credential() override { return Credential{}; }

  Fallible<void> set_pragma(const std::string& pragma) {
    const PlaceInLine place(&patience_);
    return execute(("PRAGMA " + pragma).c_str());
  }

 private:
  Fallible<void> execute(const char* sql) {
    if (sqlite3_exec(handle(), sql, nullptr, nullptr, nullptr) != SQLITE_OK) return failure();
    return {};
  }

  // An error of the disk can come after the point from which the transaction counts, now or at the next recovery.
  Fallible<void> commit() {
    auto committed = execute("COMMIT");
    if (!committed && sqlite3_errcode(handle()) == SQLITE_IOERR) return commit_unconfirmed();
    return committed;
  }

  sqlite3* handle() const { return database_.get(); }
  bool in_transaction() const { return sqlite3_get_autocommit(handle()) == 0; }
  tl::unexpected<Failure> failure() const { return tl::unexpected(last_failure(handle(), timeout_ms_)); }

  // Only on a change, because the pragma makes SQLite compile every statement again.
  Fallible<void> set_query_only(bool wanted) {
    if (query_only_ == wanted) return {};
    return execute(wanted ? "PRAGMA query_only=1" : "PRAGMA query_only=0").map([&] { query_only_ = wanted; });
  }

  Fallible<const Plan*> plan_of(const manifest::Tool& tool) {
    if (const auto known = plans_.find(&tool); known != plans_.end()) return &known->second;
    sqlite3_stmt* statement = nullptr;
    if (sqlite3_prepare_v3(handle(), tool.statement()->c_str(), -1, SQLITE_PREPARE_PERSISTENT, &statement, nullptr) !=
            SQLITE_OK ||
        statement == nullptr) {
      return failure();
    }
    Plan plan{Statement(statement)};
    for (int number = 1; number <= static_cast<int>(tool.params()->size()); ++number) plan.slots.push_back(number);
    if (tool.placeholder_style() == manifest::PlaceholderStyle::Dollar) {
      for (int& slot : plan.slots) slot = sqlite3_bind_parameter_index(statement, fmt::format("${}", slot).c_str());
    }
    if (static_cast<size_t>(sqlite3_bind_parameter_count(statement)) != plan.slots.size()) {
      return placeholders_differ();
    }
    return &plans_.emplace(&tool, std::move(plan)).first->second;
  }

  std::span<const std::string_view> column_names(sqlite3_stmt* statement) {
    names_.clear();
    for (int column = 0, count = sqlite3_column_count(statement); column < count; ++column) {
      names_.emplace_back(sqlite3_column_name(statement, column));
    }
    return names_;
  }

  Fallible<void> step_through(const Call& call) {
    const auto& [tool, values, rows, cancelled] = call;
    const auto plan = plan_of(tool);
    if (!plan) return tl::unexpected(plan.error());
    const Running running((*plan)->statement.get());
    for (size_t i = 0; i < values.size(); ++i) {
      if (bind_value(running.get(), (*plan)->slots[i], values[i]) != SQLITE_OK) return failure();
    }
    // After a migration the first step compiles the statement again, so only then are its columns known.
    int status = sqlite3_step(running.get());
    if (status != SQLITE_ROW && status != SQLITE_DONE) return failure();
    const auto names = column_names(running.get());
    if (names.empty()) return {};
    if (auto accepted = rows.columns(names); !accepted) return accepted;
    for (; status == SQLITE_ROW; status = sqlite3_step(running.get())) {
      if (rows.begin_row()) {
        for (size_t column = 0; column < names.size(); ++column)
          give_value(running.get(), static_cast<int>(column), rows);
        rows.end_row();
      } else if (!tool.writes()) {
        return {};
      }
    }
    if (status != SQLITE_DONE) return failure();
    return {};
  }

  Fallible<Written> write(const Call& call) {
    if (!patience_.await_turn()) return tl::unexpected(stayed_locked());
    if (const auto begun = execute("BEGIN IMMEDIATE"); !begun) return tl::unexpected(begun.error());
    const manifest::Tool& tool = call.tool;
    const sqlite3_int64 total_before = sqlite3_total_changes64(handle());
    sqlite3_set_last_insert_rowid(handle(), 0);
    Displaced displaced{tool};
    sqlite3_preupdate_hook(handle(), Displaced::note, &displaced);
    const auto stepped = step_through(call);
    sqlite3_preupdate_hook(handle(), nullptr, nullptr);
    if (!stepped) return tl::unexpected(stepped.error());

    // A write to a view changes nothing itself: its INSTEAD OF trigger does.
    // After a query, sqlite3_changes still tells of an earlier statement.
    const sqlite3_int64 own = tool.own_writes()->size() > 0 ? sqlite3_changes64(handle()) : 0;
    const auto changed = static_cast<uint64_t>(own > 0 ? own : sqlite3_total_changes64(handle()) - total_before);
    Written written{.rows = std::max(changed, displaced.rows)};
    // A virtual table sets the id on an UPDATE too.
    using enum manifest::WriteKind;
    const sqlite3_int64 id = sqlite3_last_insert_rowid(handle());
    if (id != 0 && makes_write(tool, {Insert, Upsert, Replace})) written.last_insert_id = id;
    return written;
  }

  Database database_;
  uint64_t timeout_ms_;
  Patience patience_;
  bool query_only_ = false;
  std::unordered_map<const manifest::Tool*, Plan> plans_;
  std::vector<std::string_view> names_;
};

Fallible<std::unique_ptr<Connection>> connect(const manifest::Manifest& manifest, std::string_view text,
                                              bool writable) {
  const auto dsn = parse_dsn(text);
  if (!dsn) return tl::unexpected(dsn.error());
  writable = writable && !dsn->read_only;

  // The statistics cost a lock on every allocation.
  static std::once_flag configured;
  std::call_once(configured, [] { sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0); });
  sqlite3* handle = nullptr;
  const int access = writable ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY;
  const int status =
      sqlite3_open_v2(dsn->file.c_str(), &handle, access | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
  Database database(handle);
  if (status != SQLITE_OK) return cannot_connect("the SQLite file does not exist or cannot be opened");

  sqlite3_db_config(handle, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
  sqlite3_db_config(handle, SQLITE_DBCONFIG_ENABLE_FKEY, 1, nullptr);
  sqlite3_db_config(handle, SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
  sqlite3_db_config(handle, SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, 0, nullptr);
  sqlite3_db_config(handle, SQLITE_DBCONFIG_ENABLE_FTS3_TOKENIZER, 0, nullptr);
  sqlite3_limit(handle, SQLITE_LIMIT_ATTACHED, 0);

  auto connection = std::make_unique<SqliteConnection>(std::move(database), manifest.limits()->statement_timeout_ms(),
                                                       std::max(dsn->busy_timeout_ms, 0));
  for (const std::string& pragma : dsn->pragmas) {
    if (!writable && pragma.starts_with("journal_mode")) continue;
    if (const auto set = connection->set_pragma(pragma); !set) return tl::unexpected(set.error());
  }
  return connection;
}

}  // namespace

const Driver driver{connect};

}  // namespace guard::sqlite_driver
