#include "src/drivers/postgres/errors.h"

#include <fmt/core.h>

#include "src/drivers/dsn_text.h"

namespace guard::postgres_driver {

std::string_view sqlstate_of(const PGresult* error) {
  const char* sqlstate = PQresultErrorField(error, PG_DIAG_SQLSTATE);
  return sqlstate == nullptr ? "" : sqlstate;
}

Failure failure_of(const PGresult* error, uint64_t timeout_ms) {
  const std::string_view sqlstate = sqlstate_of(error);
  if (sqlstate.empty()) return connection_lost().value();
  if (sqlstate == "57014") return timed_out(timeout_ms).value();
  Failure failure = failure_of_sqlstate(sqlstate, fmt::format("SQLSTATE {}", sqlstate));
  if (failure.code == ErrorCode::ConstraintViolation) {
    for (const char field : {PG_DIAG_CONSTRAINT_NAME, PG_DIAG_COLUMN_NAME}) {
      if (const char* name = PQresultErrorField(error, field)) failure.message += fmt::format(": {}", name);
    }
  }
  if (is_one_of(sqlstate, {"42P01", "42703", "42883", "42501", "42704", "42702", "42725", "42804", "3F000"})) {
    failure.detail = PQresultErrorField(error, PG_DIAG_MESSAGE_PRIMARY);
  }
  return failure;
}

tl::unexpected<Failure> failure_to_connect(const PGconn* connection) {
  // libpq gives no code, and its message quotes the DSN. So only a known phrase of it is repeated.
  constexpr std::array reasons = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"authentication failed", "authentication failed"},
      {"no password supplied", "the server wants a password"},
      {"pg_hba.conf", "pg_hba.conf does not let this client in"},
      {"FATAL:  database", "the database does not exist or takes no connections"},
      {"FATAL:  role", "the role does not exist or may not log in"},
      {"permission denied", "permission denied"},
      {"too many", "too many connections"},
      {"the database system is", "the server is starting or stopping"},
      {"could not translate host name", "the host name is not known"},
      {"timeout expired", "the server did not answer in time"},
      {"certificate", "the TLS certificate was not accepted"},
      {"SSL", "TLS could not be set up"},
      {"Is the server running", "no server answers there"},
      {"invalid", "the DSN holds an invalid value"},
  });
  const std::string_view message = PQerrorMessage(connection);
  for (const auto& [phrase, reason] : reasons) {
    if (message.find(phrase) != std::string_view::npos) return cannot_connect(reason);
  }
  return cannot_connect("the server refused, or the DSN is wrong");
}

}  // namespace guard::postgres_driver
