#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <tl/expected.hpp>

namespace guard {

enum class ErrorCode : uint8_t {
  InvalidArgument,
  ForbiddenPolicy,
  ConstraintViolation,
  RateLimited,
  Timeout,
  UpstreamFailed,
  Internal,
  Cancelled,  // only the audit log sees it, since such a call gets no answer
};

constexpr std::string_view name_of(ErrorCode code) {
  constexpr std::array<std::string_view, 8> names = {"invalid_argument", "forbidden.policy", "constraint_violation",
                                                     "rate_limited",     "timeout",          "upstream_failed",
                                                     "internal",         "cancelled"};
  return names.at(static_cast<size_t>(code));
}

enum class Aftermath : uint8_t {
  Settled,
  Retryable,    // nothing was applied, and a new connection may do better
  FateUnknown,  // a write may have been applied
};

struct Failure {
  ErrorCode code = ErrorCode::Internal;
  // For the caller, so never an engine's own message: those quote rows, DSNs and statements.
  std::string message;
  Aftermath aftermath = Aftermath::Settled;
  // The engine's words about a name that is missing or not granted. Only `doctor` shows them.
  std::string detail;
};

template <class T>
using Fallible = tl::expected<T, Failure>;

inline tl::unexpected<Failure> fail(ErrorCode code, std::string message, Aftermath aftermath = Aftermath::Settled) {
  return tl::unexpected(Failure{code, std::move(message), aftermath});
}

// The failures that every driver words alike.
tl::unexpected<Failure> timed_out(uint64_t timeout_ms);
tl::unexpected<Failure> call_cancelled();
tl::unexpected<Failure> connection_lost();
tl::unexpected<Failure> commit_unconfirmed();
tl::unexpected<Failure> schema_changed(std::string_view how);
tl::unexpected<Failure> placeholders_differ();
tl::unexpected<Failure> cannot_connect(std::string_view reason);
tl::unexpected<Failure> bad_dsn(std::string_view reason);
// `reference` is how the engine itself names the error.
Failure failure_of_sqlstate(std::string_view sqlstate, std::string_view reference);

}  // namespace guard
