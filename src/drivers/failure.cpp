#include "src/drivers/failure.h"

#include <fmt/core.h>

#include <algorithm>

namespace guard {
namespace {

struct Meaning {
  std::string_view prefix;
  ErrorCode code;
  std::string_view text;
};

using enum ErrorCode;

// The first prefix that matches wins.
constexpr std::array meanings = std::to_array<Meaning>({
    {"08", UpstreamFailed, "the connection to the database failed"},
    {"0A", UpstreamFailed, "the database does not support this statement"},
    {"21", UpstreamFailed, "a subquery or source gave more rows or columns than its place takes"},
    {"22001", InvalidArgument, "a value is too long for its column"},
    {"22003", InvalidArgument, "a number is out of range for its type"},
    {"22007", InvalidArgument, "a value is not in the form that its type takes"},
    {"22008", InvalidArgument, "a date or time is out of range"},
    {"22012", InvalidArgument, "division by zero"},
    {"22P02", InvalidArgument, "a value is not in the form that its type takes"},
    {"22", InvalidArgument, "a value does not suit its use"},
    {"23502", ConstraintViolation, "a NOT NULL constraint was violated"},
    {"23503", ConstraintViolation, "a foreign key was violated"},
    {"23505", ConstraintViolation, "a unique constraint was violated"},
    {"23514", ConstraintViolation, "a check constraint was violated"},
    {"23", ConstraintViolation, "a constraint was violated"},
    {"25006", ForbiddenPolicy, "the statement tried to write where it may only read"},
    {"28", UpstreamFailed, "the database refused the credential"},
    {"40", UpstreamFailed, "the transaction conflicted with another and was rolled back; it is safe to try again"},
    {"42501", UpstreamFailed, "the database credential lacks a privilege"},
    {"42P01", UpstreamFailed, "a table does not exist"},
    {"42S02", UpstreamFailed, "a table does not exist"},
    {"42703", UpstreamFailed, "a column does not exist"},
    {"42S22", UpstreamFailed, "a column does not exist"},
    {"42P21", UpstreamFailed, "the statement mixes collations"},
    {"42883", UpstreamFailed, "no function or operator takes those types"},
    {"42", UpstreamFailed, "the statement does not fit the database or its privileges; `guardrun doctor` says more"},
    {"44", ConstraintViolation, "a view's check option was violated"},
    {"45", ConstraintViolation, "a trigger or function refused"},
    {"P0001", ConstraintViolation, "a trigger or function refused"},
    {"53", UpstreamFailed, "the database ran out of a resource"},
    {"55P03", UpstreamFailed, "a lock is not available"},
    {"57", UpstreamFailed, "the database stopped the statement"},
    {"", UpstreamFailed, "the database refused the statement"},
});

}  // namespace

tl::unexpected<Failure> timed_out(uint64_t timeout_ms) {
  return fail(Timeout, fmt::format("the statement was cancelled: statement-timeout is {} ms", timeout_ms));
}

tl::unexpected<Failure> call_cancelled() {
  return fail(ErrorCode::Cancelled, "the call was cancelled, and nothing was committed");
}

tl::unexpected<Failure> connection_lost() {
  return fail(UpstreamFailed, "the connection to the database was lost, and nothing was committed");
}

tl::unexpected<Failure> commit_unconfirmed() {
  return fail(UpstreamFailed,
              "the database did not confirm the commit, so it is unknown whether the write was applied; check before "
              "repeating it",
              Aftermath::FateUnknown);
}

tl::unexpected<Failure> schema_changed(std::string_view how) {
  return fail(ForbiddenPolicy,
              fmt::format("the schema has changed since the manifest was compiled: {}; compile it again", how));
}

tl::unexpected<Failure> placeholders_differ() {
  return fail(UpstreamFailed, "the database counts other placeholders than the manifest does");
}

tl::unexpected<Failure> cannot_connect(std::string_view reason) {
  return fail(UpstreamFailed, fmt::format("cannot connect to the database: {}", reason));
}

tl::unexpected<Failure> bad_dsn(std::string_view reason) {
  return fail(UpstreamFailed, fmt::format("the DSN is not valid: {}", reason));
}

Failure failure_of_sqlstate(std::string_view sqlstate, std::string_view reference) {
  const Meaning& meaning =
      *std::find_if(meanings.begin(), meanings.end(), [&](const Meaning& m) { return sqlstate.starts_with(m.prefix); });
  return {meaning.code, fmt::format("{} ({})", meaning.text, reference)};
}

}  // namespace guard
