#pragma once

#include <atomic>
#include <optional>

#include "src/runtime/answer.h"
#include "src/runtime/arguments.h"
#include "src/runtime/audit_log.h"
#include "src/runtime/idempotency.h"
#include "src/runtime/pool.h"
#include "src/runtime/rate_limiter.h"
#include "src/runtime/scrubber.h"

namespace guard {

// A manifest's tools, with every guard between a call and the database. Safe to share between threads.
class Service {
 public:
  Service(manifest::Verified manifest, Driver driver, std::optional<AuditLog> audit_log = std::nullopt);

  const manifest::Verified& manifest() const { return manifest_; }
  // Withheld tools count: they are listed, and always fail.
  bool serves(std::string_view tool) const;
  // How many threads a transport needs so that one is always free to refuse a call over max-concurrent.
  size_t threads_needed() const;
  // How many calls are worth running side by side even when each is quick, since they spend that time waiting.
  size_t calls_worth_overlapping() const;

  Outcome call(std::string_view tool, Arguments arguments, const CancelCheck& cancelled = never_cancelled);
  // What `call` would decide, without the database.
  Outcome dry_run(std::string_view tool, Arguments arguments) const;

 private:
  Outcome answer(std::string_view name, Arguments arguments, const CancelCheck& cancelled);
  Outcome answer_without_statement(std::string_view name, Arguments arguments) const;
  Fallible<void> await_turn(const CancelCheck& cancelled);
  Outcome execute(const manifest::Tool& tool, const Binding& binding, const CancelCheck& cancelled);

  const manifest::Verified manifest_;
  const manifest::Limits& limits_;
  const Dialect dialect_;
  const Scrubber scrubber_;
  const std::optional<AuditLog> audit_log_;
  Pool pool_;
  IdempotencyStore idempotency_;
  RateLimiter rate_limiter_;
  std::atomic<uint32_t> running_ = 0;
};

// Why a withheld tool fails, and what to use instead.
std::string explain(const manifest::WithheldTool& tool);

}  // namespace guard
