#include "services/cache/flights.h"

#include <atomic>
#include <future>
#include <thread>

#include "gtest/gtest.h"

namespace kiln {
namespace {

void Await(absl::FunctionRef<bool()> condition) {
  while (!condition())
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

struct Caller {
  // Until the flight has asked twice more whether this caller is still there.
  void AwaitChecks() const {
    Await([this, before = checks.load()] { return checks >= before + 2; });
  }

  std::atomic<bool> cancelled = false;
  std::atomic<int> checks = 0;
  std::future<Flights::Result> result;
};

class FlightsTest : public ::testing::Test {
 protected:
  // Returns when the caller is compiling or waiting.
  void Start(Caller& caller, const char* key = "key") {
    caller.result = std::async(std::launch::async, [this, &caller, key] {
      CallContext context;
      context.interruption = [&] {
        ++caller.checks;
        return caller.cancelled ? absl::CancelledError() : absl::OkStatus();
      };
      return flights_.Run(HashOf(key), context, [&](const CallContext& shared) {
        return Compile(shared);
      });
    });
    caller.AwaitChecks();
  }

  Flights::Result Compile(const CallContext& context) {
    ++compiles_;
    absl::Status status;
    Await([&] { return !(status = context.Check()).ok() || may_finish_; });
    if (!status.ok()) return status;
    v1::CompileResult result;
    result.set_architecture("compiled");
    result.set_cache_outcome(v1::CACHE_OUTCOME_MISS);
    return result;
  }

  Flights flights_;
  std::atomic<int> compiles_ = 0;
  std::atomic<bool> may_finish_ = false;
  Caller first_, second_, third_;
};

TEST_F(FlightsTest, CallsWithOneKeyShareACompile) {
  Start(first_);
  Start(second_);
  Start(third_, "other");
  may_finish_ = true;
  EXPECT_EQ(first_.result.get()->cache_outcome(), v1::CACHE_OUTCOME_MISS);
  const Flights::Result joined = second_.result.get();
  EXPECT_EQ(joined->cache_outcome(), v1::CACHE_OUTCOME_JOINED);
  EXPECT_EQ(joined->architecture(), "compiled");
  EXPECT_EQ(third_.result.get()->cache_outcome(), v1::CACHE_OUTCOME_MISS);
  EXPECT_EQ(compiles_, 2);
  EXPECT_FALSE(flights_.Join(HashOf("key"), {}));
}

TEST_F(FlightsTest, FirstCallersCancelDoesNotCancelTheOthers) {
  Start(first_);
  Start(second_);
  first_.cancelled = true;
  first_.AwaitChecks();
  Start(third_);
  may_finish_ = true;
  EXPECT_TRUE(second_.result.get().ok());
  EXPECT_TRUE(third_.result.get().ok());
  EXPECT_EQ(compiles_, 1);
}

TEST_F(FlightsTest, LaterCallerLeavesAlone) {
  Start(first_);
  Start(second_);
  second_.cancelled = true;
  EXPECT_TRUE(absl::IsCancelled(second_.result.get().status()));
  CallContext late;
  late.deadline = CallContext::Clock::now();
  EXPECT_TRUE(
      absl::IsDeadlineExceeded(flights_.Join(HashOf("key"), late)->status()));
  may_finish_ = true;
  EXPECT_TRUE(first_.result.get().ok());
}

TEST_F(FlightsTest, WorkStopsWhenAllHaveCancelled) {
  Start(first_);
  Start(second_);
  first_.cancelled = true;
  second_.cancelled = true;
  EXPECT_TRUE(absl::IsCancelled(first_.result.get().status()));
  EXPECT_TRUE(absl::IsCancelled(second_.result.get().status()));
  Start(third_);
  may_finish_ = true;
  EXPECT_TRUE(third_.result.get().ok());
  EXPECT_EQ(compiles_, 2);
}

TEST_F(FlightsTest, NobodyJoinsWorkThatIsBeingStopped) {
  CallContext late;
  late.deadline = CallContext::Clock::now();
  const Flights::Result stopped =
      flights_.Run(HashOf("key"), late, [&](const CallContext& shared) {
        const absl::Status status = shared.Check();
        Start(first_);
        return status;
      });
  EXPECT_TRUE(absl::IsDeadlineExceeded(stopped.status()));
  // The end of the old flight has not taken the new one with it.
  Start(second_);
  may_finish_ = true;
  EXPECT_TRUE(first_.result.get().ok());
  EXPECT_TRUE(second_.result.get().ok());
  EXPECT_EQ(compiles_, 1);
}

}  // namespace
}  // namespace kiln
