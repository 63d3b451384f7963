#include "src/runtime/idempotency.h"

#include <sodium.h>

#include "src/runtime/json_text.h"
#include "src/runtime/param_checks.h"

namespace guard {

IdempotencyStore::Digest IdempotencyStore::digest_of(std::string_view text) {
  Digest digest{};
  crypto_generichash(digest.data(), digest.size(), reinterpret_cast<const unsigned char*>(text.data()), text.size(),
                     nullptr, 0);
  return digest;
}

size_t IdempotencyStore::bytes_of(const Outcome& outcome) {
  constexpr size_t node_overhead = 64;
  return sizeof(Entries::value_type) + sizeof(Expiry) + node_overhead +
         (outcome ? outcome->json : outcome.error().message).size();
}

void IdempotencyStore::forget_expired() {
  for (const auto now = Clock::now(); !expiries_.empty() && expiries_.front().time <= now; expiries_.pop_front()) {
    bytes_ -= bytes_of(*expiries_.front().entry->second.outcome);
    entries_.erase(expiries_.front().entry);
  }
}

void IdempotencyStore::settle(Entries::iterator entry, const Outcome& outcome) {
  const std::scoped_lock lock(mutex_);
  if (outcome || outcome.error().aftermath == Aftermath::FateUnknown) {
    entry->second.outcome = outcome;
    expiries_.push_back({Clock::now() + window_, entry});
    bytes_ += bytes_of(outcome);
  } else {
    entries_.erase(entry);
  }
  settled_.notify_all();
}

Outcome IdempotencyStore::once(std::string_view tool, const Binding& binding, const CancelCheck& cancelled,
                               const std::function<Outcome()>& write) {
  const Digest key = digest_of(json_string(tool) + *binding.idempotency_key);
  std::string values;
  for (const BoundValue& value : binding.values) append_json_value(values += ',', value);
  const Digest arguments = digest_of(values);

  std::unique_lock lock(mutex_);
  forget_expired();
  for (auto known = entries_.find(key); known != entries_.end(); known = entries_.find(key)) {
    if (known->second.arguments != arguments) {
      return fail(ErrorCode::InvalidArgument, "this idempotency_key was already used with different arguments");
    }
    if (auto first = known->second.outcome) {
      if (*first) (*first)->replayed = true;
      // The retry was not cancelled, and needs a code that callers know.
      if (!*first && first->error().code == ErrorCode::Cancelled) first->error().code = ErrorCode::UpstreamFailed;
      return std::move(*first);
    }
    if (cancelled()) return call_cancelled();
    settled_.wait_for(lock, cancellation_interval);
  }
  if (bytes_ >= capacity_bytes_) {
    return fail(ErrorCode::RateLimited, "too many idempotency keys are held; try again when some have expired");
  }
  const auto entry = entries_.emplace(key, Entry{arguments}).first;
  lock.unlock();
  Outcome outcome = write();
  settle(entry, outcome);
  return outcome;
}

}  // namespace guard
