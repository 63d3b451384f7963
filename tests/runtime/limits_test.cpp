#include <gtest/gtest.h>

#include <future>
#include <thread>

#include "src/drivers/waiting_line.h"
#include "src/runtime/idempotency.h"
#include "src/runtime/rate_limiter.h"

namespace guard {
namespace {

using namespace std::chrono_literals;

TEST(WaitingLine, NobodyGetsAheadOfOneWhoWaits) {
  WaitingLine queue;
  const int first = 0;
  const int second = 0;
  const auto at_once = [] { return true; };
  ASSERT_TRUE(queue.await_turn(&first, at_once));
  std::atomic<bool> waiting = false;
  auto turn = std::async(std::launch::async, [&] {
    return queue.await_turn(&second, [&] {
      waiting = true;
      return false;
    });
  });
  while (!waiting) std::this_thread::yield();
  queue.leave(&first);
  EXPECT_FALSE(queue.await_turn(&first, at_once));
  EXPECT_TRUE(turn.get());
}

TEST(RateLimiter, NoWindowHoldsMoreThanTheCount) {
  RateLimiter limiter(2, 10s);
  const Clock::time_point start;
  EXPECT_EQ(limiter.book(start, 15s), start);
  EXPECT_EQ(limiter.book(start + 1s, 15s), start + 1s);
  EXPECT_EQ(limiter.book(start + 2s, 15s), start + 10s);
  EXPECT_EQ(limiter.book(start + 2s, 15s), start + 11s);
  EXPECT_EQ(limiter.book(start + 2s, 15s), std::nullopt);
  EXPECT_EQ(limiter.book(start + 30s, 15s), start + 30s);
}

class Idempotency : public testing::Test {
 protected:
  Outcome call(IdempotencyStore& store, const std::string& key, std::string_view tool = "add") {
    return store.once(tool, {{}, key}, never_cancelled, [&] { return Answer{std::to_string(++writes_)}; });
  }

 private:
  int writes_ = 0;
};

TEST_F(Idempotency, KeysBelongToOneTool) {
  IdempotencyStore store(1h);
  EXPECT_EQ(call(store, "k")->json, "1");
  EXPECT_EQ(call(store, "k", "remove")->json, "2");
  EXPECT_EQ(call(store, "k")->json, "1");
}

TEST_F(Idempotency, ACancelledRetryDoesNotWaitForTheFirstCall) {
  IdempotencyStore store(1h);
  const Outcome first = store.once("add", {{}, "k"}, never_cancelled, [&] {
    const Outcome retry = store.once("add", {{}, "k"}, [] { return true; }, [] { return Answer{"second"}; });
    return Answer{std::string(name_of(retry.error().code))};
  });
  EXPECT_EQ(first->json, "cancelled");
}

TEST_F(Idempotency, AFullStoreRefusesNewKeysAndKeepsOldOnes) {
  IdempotencyStore store(1h, 2000);
  int accepted = 0;
  while (accepted < 100 && call(store, std::to_string(accepted))) ++accepted;
  EXPECT_LT(accepted, 100);
  EXPECT_EQ(call(store, "new").error().code, ErrorCode::RateLimited);
  EXPECT_EQ(call(store, "0")->json, "1");
}

TEST_F(Idempotency, ExpiredKeysAreForgottenAndFreeTheirRoom) {
  IdempotencyStore store(0ms, 2000);
  for (int write = 1; write < 100; ++write) EXPECT_EQ(call(store, "k")->json, std::to_string(write));
}

}  // namespace
}  // namespace guard
