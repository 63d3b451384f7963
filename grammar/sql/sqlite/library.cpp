#include "grammar/sql/sqlite/library.h"

#include <fmt/core.h>
#include <sqlite3.h>

#include <memory>
#include <stdexcept>

#include "src/base/input_limits.h"

namespace guard::sql::sqlite {
namespace {

using Connection = std::unique_ptr<sqlite3, decltype(&sqlite3_close)>;

// The library parses the whole statement before it asks, so a denial costs no syntax error and saves all the planning.
int deny(void*, int, const char*, const char*, const char*, const char*) { return SQLITE_DENY; }

Connection open_empty_database() {
  configure_library();
  sqlite3* opened = nullptr;
  const int status = sqlite3_open_v2(":memory:", &opened, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
  Connection connection(opened, sqlite3_close);
  if (status != SQLITE_OK) throw std::runtime_error(fmt::format("cannot start SQLite: {}", sqlite3_errstr(status)));
  sqlite3_db_config(opened, SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
  sqlite3_limit(opened, SQLITE_LIMIT_VARIABLE_NUMBER, limits::sqlite_placeholders);
  sqlite3_set_authorizer(opened, deny, nullptr);
  return connection;
}

}  // namespace

void configure_library() { [[maybe_unused]] static const int once = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0); }

std::optional<Fault> library_objection(std::string_view text) {
  thread_local const Connection connection = open_empty_database();
  sqlite3_stmt* statement = nullptr;
  const int status =
      sqlite3_prepare_v2(connection.get(), text.data(), static_cast<int>(text.size()), &statement, nullptr);
  sqlite3_finalize(statement);
  if (status == SQLITE_OK || status == SQLITE_AUTH) return std::nullopt;

  const std::string_view message = sqlite3_errmsg(connection.get());
  // A write looks for its table before it asks.
  if (message.starts_with("no such table")) return std::nullopt;
  const auto offset = static_cast<uint32_t>(std::max(0, sqlite3_error_offset(connection.get())));
  if (message == "too many SQL variables") {
    return Fault{FaultKind::Unsupported,
                 {offset, offset},
                 fmt::format("more than {} different placeholders", limits::sqlite_placeholders)};
  }
  return Fault{.kind = message.starts_with("variable number") ? FaultKind::Placeholder : FaultKind::Syntax,
               .span = {offset, offset},
               .message = fmt::format("SQLite {} refuses this: {}", sqlite3_libversion(), message)};
}

}  // namespace guard::sql::sqlite
