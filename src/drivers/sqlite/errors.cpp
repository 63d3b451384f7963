#include "src/drivers/sqlite/errors.h"

#include <fmt/core.h>

#include "src/drivers/dsn_text.h"

namespace guard::sqlite_driver {

Failure stayed_locked() { return {ErrorCode::Timeout, "the database stayed locked by another connection"}; }

Failure last_failure(sqlite3* database, uint64_t timeout_ms) {
  const int code = sqlite3_errcode(database);
  const std::string_view message = sqlite3_errmsg(database);
  switch (code) {
    case SQLITE_INTERRUPT:
      return timed_out(timeout_ms).value();
    case SQLITE_BUSY:
      return stayed_locked();
    case SQLITE_CONSTRAINT:
      // These name only columns and constraints. A trigger's message can be anything.
      return {ErrorCode::ConstraintViolation,
              sqlite3_extended_errcode(database) != SQLITE_CONSTRAINT_TRIGGER &&
                      is_one_of(split_at(message, ' ').first, {"UNIQUE", "NOT", "CHECK", "FOREIGN"})
                  ? std::string(message)
                  : "a constraint or trigger refused the change"};
    case SQLITE_MISMATCH:
    case SQLITE_TOOBIG:
      return {ErrorCode::InvalidArgument, sqlite3_errstr(code)};
    case SQLITE_READONLY:
      if (sqlite3_extended_errcode(database) != SQLITE_READONLY) {
        return {ErrorCode::UpstreamFailed, "the database needs recovery by a writer, or write access to its folder"};
      }
      return {ErrorCode::ForbiddenPolicy, "the statement tried to write, and the database is open for reading only"};
    default:
      break;
  }
  for (const std::string_view search_fault : {"fts5: syntax error", "unterminated string", "malformed MATCH"}) {
    if (message.starts_with(search_fault)) return {ErrorCode::InvalidArgument, "a full-text query is not well formed"};
  }
  for (const std::string_view known : {"no such table", "no such column", "no such function", "no such module",
                                       "malformed JSON", "integer overflow"}) {
    if (message.starts_with(known)) {
      return {.code = ErrorCode::UpstreamFailed,
              .message = fmt::format("the database refused the statement: {}", known),
              .detail = std::string(message)};
    }
  }
  return {ErrorCode::UpstreamFailed, fmt::format("the database refused the statement: {}", sqlite3_errstr(code))};
}

}  // namespace guard::sqlite_driver
