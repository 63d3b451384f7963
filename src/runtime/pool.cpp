#include "src/runtime/pool.h"

#include <algorithm>
#include <exception>
#include <utility>

#include "src/base/text.h"
#include "src/runtime/value_chain.h"

namespace guard {
namespace {

constexpr size_t default_max_connections = 8;

}  // namespace

Pool::Pool(const manifest::Manifest& manifest, Driver driver)
    : manifest_(manifest),
      driver_(driver),
      max_connections_(manifest.limits()->pool_max() > 0
                           ? manifest.limits()->pool_max()
                           : std::max<size_t>(manifest.limits()->max_concurrent(), default_max_connections)),
      idle_timeout_(manifest.limits()->pool_idle_timeout_ms()) {
  if (idle_timeout_.count() > 0) reaper_ = std::thread([this] { close_idle_connections(); });
}

Pool::~Pool() {
  {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
  }
  closing_.notify_all();
  if (reaper_.joinable()) reaper_.join();
}

Fallible<std::unique_ptr<Connection>> Pool::connect() {
  {
    const std::scoped_lock lock(mutex_);
    if (dsn_.empty()) {
      auto dsn = resolve_chain(*manifest_.dsn());
      if (!dsn) return fail(ErrorCode::UpstreamFailed, "no source gives the database's DSN: " + dsn.error());
      dsn_ = std::move(*dsn);
    }
  }
  const auto& tools = *manifest_.tools();
  const bool writable =
      std::any_of(tools.begin(), tools.end(), [](const auto* tool) { return needs_writable_transaction(*tool); });
  return driver_.connect(manifest_, trim(dsn_), writable);
}

Fallible<void> Pool::await_room(std::unique_lock<std::mutex>& lock, const CancelCheck& cancelled) {
  const auto has_room = [&] { return lent_ < max_connections_; };
  if (waiting_ == 0 && has_room()) return {};
  const auto deadline = Clock::now() + std::chrono::milliseconds(manifest_.limits()->statement_timeout_ms());
  const auto give_up = [&] { return cancelled() || Clock::now() >= deadline; };

  // In order, or under a long burst some calls would time out while later ones are served.
  ++waiting_;
  lock.unlock();
  bool served = line_.await_turn(&lock, give_up);
  lock.lock();
  while (served && !returned_.wait_until(lock, std::min(deadline, Clock::now() + cancellation_interval), has_room)) {
    served = !give_up();
  }
  line_.leave(&lock);
  --waiting_;
  if (served) return {};
  if (cancelled()) return call_cancelled();
  return fail(ErrorCode::Timeout, "no database connection came free within statement-timeout");
}

Fallible<Pool::Lease> Pool::borrow(bool may_reuse, const CancelCheck& cancelled) {
  std::unique_lock lock(mutex_);
  if (const auto room = await_room(lock, cancelled); !room) return tl::unexpected(room.error());
  ++lent_;
  if (may_reuse && !idle_.empty()) {
    Lease lease{{idle_.back().connection.release(), GiveBack{this}}, true};
    idle_.pop_back();
    return lease;
  }
  // Whatever made one connection stale, a restart or a migration, has done the same to the others.
  std::vector<Idle> stale = std::exchange(idle_, {});
  lock.unlock();
  stale.clear();
  const auto free_place = [](Pool* pool) { pool->give_back(nullptr); };
  std::unique_ptr<Pool, decltype(free_place)> unless_connected(this);
  return connect().map([&](std::unique_ptr<Connection> connection) {
    return Lease{{connection.release(), GiveBack{unless_connected.release()}}, false};
  });
}

void Pool::give_back(std::unique_ptr<Connection> connection) {
  // An exception may have left it in the middle of a transaction.
  if (connection && (std::uncaught_exceptions() > 0 || !connection->reusable())) connection.reset();
  const std::scoped_lock lock(mutex_);
  if (connection) idle_.push_back({std::move(connection), Clock::now()});
  --lent_;
  returned_.notify_one();
}

void Pool::close_idle_connections() {
  std::unique_lock lock(mutex_);
  while (!closed_) {
    closing_.wait_until(lock, (idle_.empty() ? Clock::now() : idle_.front().since) + idle_timeout_);
    std::erase_if(idle_, [&, now = Clock::now()](const Idle& idle) { return idle.since + idle_timeout_ <= now; });
  }
}

}  // namespace guard
