#include "services/cache/flights.h"

#include <future>
#include <list>
#include <stop_token>

#include "gtest/gtest.h"
#include "services/async/notice.h"
#include "services/async/wait.h"

namespace kiln {
namespace {

struct Caller {
  std::stop_source stop;
  std::future<Flights::Result> result;
};

class FlightsTest : public ::testing::Test {
 protected:
  // Returns when the caller is compiling or waiting.
  Detached Start(Caller& caller, const char* key = "key") {
    std::promise<Flights::Result> promise;
    caller.result = promise.get_future();
    Flights::Result result = co_await flights_.Run(
        HashOf(key), {.stop = caller.stop.get_token()},
        [&](const CallContext& shared) { return Compile(shared); });
    promise.set_value(std::move(result));
  }

  Task<Flights::Result> Compile(const CallContext& context) {
    co_await compiles_.emplace_back().Await(context.stop);
    KILN_CO_RETURN_IF_ERROR(context.Check());
    v1::CompileResult result;
    result.set_architecture("compiled");
    result.set_cache_outcome(v1::CACHE_OUTCOME_MISS);
    co_return result;
  }

  void Finish() {
    for (Notice& compile : compiles_) compile.Give();
  }

  Flights flights_;
  std::list<Notice> compiles_;
  Caller first_, second_, third_;
};

TEST_F(FlightsTest, CallsWithOneKeyShareACompile) {
  Start(first_);
  Start(second_);
  Start(third_, "other");
  Finish();
  EXPECT_EQ(first_.result.get()->cache_outcome(), v1::CACHE_OUTCOME_MISS);
  const Flights::Result joined = second_.result.get();
  EXPECT_EQ(joined->cache_outcome(), v1::CACHE_OUTCOME_JOINED);
  EXPECT_EQ(joined->architecture(), "compiled");
  EXPECT_EQ(third_.result.get()->cache_outcome(), v1::CACHE_OUTCOME_MISS);
  EXPECT_EQ(compiles_.size(), 2U);
  EXPECT_FALSE(Wait(flights_.Join(HashOf("key"), {})));
}

TEST_F(FlightsTest, FirstCallersCancelDoesNotCancelTheOthers) {
  Start(first_);
  Start(second_);
  first_.stop.request_stop();
  Start(third_);
  Finish();
  EXPECT_TRUE(second_.result.get().ok());
  EXPECT_TRUE(third_.result.get().ok());
  EXPECT_EQ(compiles_.size(), 1U);
  first_.result.wait();
}

TEST_F(FlightsTest, LaterCallerLeavesAlone) {
  Start(first_);
  Start(second_);
  second_.stop.request_stop();
  EXPECT_TRUE(absl::IsCancelled(second_.result.get().status()));
  Finish();
  EXPECT_TRUE(first_.result.get().ok());
}

TEST_F(FlightsTest, WorkStopsWhenAllHaveCancelled) {
  Start(first_);
  Start(second_);
  first_.stop.request_stop();
  second_.stop.request_stop();
  EXPECT_TRUE(absl::IsCancelled(first_.result.get().status()));
  EXPECT_TRUE(absl::IsCancelled(second_.result.get().status()));
}

TEST_F(FlightsTest, NobodyJoinsWorkThatIsBeingStopped) {
  std::stop_source stop;
  const Flights::Result stopped = Wait(
      flights_.Run(HashOf("key"), {.stop = stop.get_token()},
                   [&](const CallContext& shared) -> Task<Flights::Result> {
                     stop.request_stop();
                     Start(first_);
                     co_return shared.Check();
                   }));
  EXPECT_TRUE(absl::IsCancelled(stopped.status()));
  // The end of the old flight has not taken the new one with it.
  Start(second_);
  Finish();
  EXPECT_TRUE(first_.result.get().ok());
  EXPECT_TRUE(second_.result.get().ok());
  EXPECT_EQ(compiles_.size(), 1U);
}

}  // namespace
}  // namespace kiln
