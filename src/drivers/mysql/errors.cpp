#include "src/drivers/mysql/errors.h"

#include <errmsg.h>
#include <fmt/core.h>
#include <mysqld_error.h>

#include <algorithm>

namespace guard::mysql_driver {
namespace {

// MySQL's, which MariaDB's header lacks or gives to something else.
constexpr unsigned mysql_query_timeout = 3024;
constexpr unsigned mysql_check_violated = 3819;
constexpr unsigned mysql_idle_too_long = 4031;

// The engines' SQLSTATEs are coarse. These errors get the finer one, and the name that follows `before_name`.
struct Refinement {
  unsigned number;
  std::string_view sqlstate;
  std::string_view before_name;
};

constexpr std::array refinements = std::to_array<Refinement>({
    {ER_DUP_ENTRY, "23505", " for key '"},
    {ER_BAD_NULL_ERROR, "23502", "Column '"},
    {ER_NO_DEFAULT_FOR_FIELD, "23502", "Field '"},
    {ER_ROW_IS_REFERENCED_2, "23503", "CONSTRAINT `"},
    {ER_NO_REFERENCED_ROW_2, "23503", "CONSTRAINT `"},
    {ER_CONSTRAINT_FAILED, "23514", "CONSTRAINT `"},
    {mysql_check_violated, "23514", "constraint '"},
    {ER_VIEW_CHECK_FAILED, "44000", ""},
    {ER_CANT_AGGREGATE_2COLLATIONS, "42P21", ""},
    {ER_NON_UNIQ_ERROR, "42702", ""},
    {ER_TRUNCATED_WRONG_VALUE_FOR_FIELD, "22007", ""},
    {WARN_DATA_TRUNCATED, "22007", ""},
    {ER_TABLEACCESS_DENIED_ERROR, "42501", ""},
    {ER_COLUMNACCESS_DENIED_ERROR, "42501", ""},
});

// From the end, since a value that the message quotes comes before the name.
std::string_view name_in(std::string_view message, std::string_view before) {
  const size_t at = before.empty() ? std::string_view::npos : message.rfind(before);
  if (at == std::string_view::npos) return {};
  message.remove_prefix(at + before.size());
  return message.substr(0, message.find(before.back()));
}

}  // namespace

bool ends_session(unsigned number) {
  return (number >= CR_MIN_ERROR && number <= CR_MAX_ERROR) || number == ER_SERVER_SHUTDOWN ||
         number == ER_CONNECTION_KILLED || number == ER_NET_PACKET_TOO_LARGE || number == mysql_idle_too_long;
}

Failure failure_of(unsigned number, std::string_view sqlstate, std::string_view message, uint64_t timeout_ms) {
  if (number == ER_NET_PACKET_TOO_LARGE) return {ErrorCode::InvalidArgument, "the arguments exceed max_allowed_packet"};
  if (ends_session(number)) return connection_lost().value();
  if (number == ER_STATEMENT_TIMEOUT || number == mysql_query_timeout) return timed_out(timeout_ms).value();
  if (number == ER_LOCK_WAIT_TIMEOUT) return {ErrorCode::Timeout, "a lock is not available"};

  const auto* refinement = std::ranges::find(refinements, number, &Refinement::number);
  const bool refined = refinement != refinements.end();
  Failure failure = failure_of_sqlstate(refined ? refinement->sqlstate : sqlstate,
                                        fmt::format("error {}, SQLSTATE {}", number, sqlstate));
  if (const std::string_view name = name_in(message, refined ? refinement->before_name : ""); !name.empty()) {
    failure.message += fmt::format(": {}", name);
  }
  if (number == ER_NO_SUCH_TABLE || number == ER_BAD_FIELD_ERROR || number == ER_SP_DOES_NOT_EXIST) {
    failure.detail = message;
  } else if (refined && refinement->sqlstate == "42501") {
    // Without the user and host, which are part of the DSN.
    failure.detail = fmt::format("{}{}", message.substr(0, message.find(" to user ")),
                                 message.substr(std::min(message.find(" for "), message.size())));
  }
  return failure;
}

tl::unexpected<Failure> failure_to_connect(unsigned number) {
  constexpr std::array reasons = std::to_array<std::pair<unsigned, std::string_view>>({
      {ER_ACCESS_DENIED_ERROR, "authentication failed"},
      {ER_ACCESS_DENIED_NO_PASSWORD_ERROR, "authentication failed"},
      {ER_DBACCESS_DENIED_ERROR, "the credential may not use that database"},
      {ER_BAD_DB_ERROR, "the database does not exist"},
      {ER_CON_COUNT_ERROR, "too many connections"},
      {CR_CONNECTION_ERROR, "no server answers there"},
      {CR_CONN_HOST_ERROR, "no server answers there"},
      {CR_UNKNOWN_HOST, "the host name is not known"},
      {CR_SSL_CONNECTION_ERROR, "TLS could not be set up"},
  });
  const auto* known = std::ranges::find(reasons, number, &std::pair<unsigned, std::string_view>::first);
  return cannot_connect(
      fmt::format("{} (error {})", known == reasons.end() ? "the attempt failed" : known->second, number));
}

}  // namespace guard::mysql_driver
