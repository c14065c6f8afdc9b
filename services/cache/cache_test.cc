#include "services/cache/cache.h"

#include <functional>
#include <memory>
#include <stop_token>
#include <utility>
#include <vector>

#include "gtest/gtest.h"
#include "services/async/wait.h"
#include "services/cache/memory_store.h"

namespace kiln {
namespace {

class CacheTest : public ::testing::Test {
 protected:
  std::vector<std::unique_ptr<Store>> MakeTiers() {
    std::vector<std::unique_ptr<Store>> tiers;
    near_ = tiers.emplace_back(std::make_unique<MemoryStore>(1 << 20)).get();
    far_ = tiers.emplace_back(std::make_unique<MemoryStore>(1 << 20)).get();
    return tiers;
  }

  v1::CompileResult Compile(Cache& cache,
                            v1::Outcome outcome = v1::OUTCOME_SUCCEEDED) {
    const auto compile = [&](const CallContext&) -> Task<Cache::Result> {
      ++compiles_;
      v1::CompileResult result;
      result.set_outcome(outcome);
      result.add_timings()->set_stage("optimize");
      result.set_parts(3);
      result.set_compiled_parts(2);
      co_return result;
    };
    return Wait(cache.GetOrCompile({key_}, {}, compile)).value();
  }

  const CacheKey key_ = HashOf("key");
  int compiles_ = 0;
  Store* near_ = nullptr;
  Store* far_ = nullptr;
  Cache cache_{MakeTiers()};
};

TEST_F(CacheTest, HitClaimsNoWork) {
  EXPECT_FALSE(Wait(cache_.Find({key_})));
  const v1::CompileResult miss = Compile(cache_);
  EXPECT_EQ(miss.timings_size(), 1);
  EXPECT_EQ(miss.compiled_parts(), 2);
  const v1::CompileResult hit = Compile(cache_);
  EXPECT_EQ(hit.cache_outcome(), v1::CACHE_OUTCOME_HIT);
  EXPECT_EQ(hit.timings_size(), 0);
  EXPECT_EQ(hit.parts(), 3);
  EXPECT_EQ(hit.compiled_parts(), 0);
  EXPECT_EQ(compiles_, 1);
}

TEST_F(CacheTest, KeepsOnlySuccesses) {
  for (int outcome = 0; outcome < v1::Outcome_ARRAYSIZE; ++outcome) {
    ASSERT_TRUE(cache_.Clear().ok());
    Compile(cache_, static_cast<v1::Outcome>(outcome));
    EXPECT_EQ(Wait(cache_.Find({key_})).has_value(),
              outcome == v1::OUTCOME_SUCCEEDED);
  }
}

TEST_F(CacheTest, FarHitFillsTheNearerTier) {
  Compile(cache_);
  ASSERT_TRUE(near_->Clear().ok());
  Compile(cache_);
  EXPECT_EQ(compiles_, 1);
  EXPECT_NE(near_->Get(key_), nullptr);
}

TEST_F(CacheTest, ValueThatIsNoResultIsAMiss) {
  far_->Put(key_, std::make_shared<const std::string>("\xff"));
  EXPECT_EQ(Compile(cache_).outcome(), v1::OUTCOME_SUCCEEDED);
  EXPECT_EQ(compiles_, 1);
}

// Answers each claim with what `rival` gives, where 0 grants the lease.
class ScriptedLeases final : public Leases {
 public:
  explicit ScriptedLeases(std::function<uint64_t()> rival)
      : rival_(std::move(rival)) {}

  Claim TryClaim(const CacheKey& /*key*/) override {
    if (const uint64_t rival = rival_(); rival != 0) return {.rival = rival};
    return {.lease = std::make_unique<Lease>()};
  }

 private:
  const std::function<uint64_t()> rival_;
};

class LeaseTest : public CacheTest {
 protected:
  // `rival` is given the number of the claim, from 1.
  Cache WithRival(const std::function<uint64_t(int)>& rival) {
    return Cache(MakeTiers(), std::make_unique<ScriptedLeases>(
                                  [this, rival] { return rival(++claims_); }));
  }

  void FinishElsewhere() {
    far_->Put(key_, std::make_shared<const std::string>());
  }

  int claims_ = 0;
};

TEST_F(LeaseTest, JoinsTheHolder) {
  Cache cache = WithRival([&](int claim) {
    if (claim == 5) FinishElsewhere();
    return 7;
  });
  EXPECT_EQ(Compile(cache).cache_outcome(), v1::CACHE_OUTCOME_JOINED);
  EXPECT_EQ(compiles_, 0);
  EXPECT_NE(near_->Get(key_), nullptr);
}

TEST_F(LeaseTest, FindsWhatWasFinishedBetweenTheMissAndTheClaim) {
  Cache cache = WithRival([&](int /*claim*/) {
    FinishElsewhere();
    return 0;
  });
  EXPECT_EQ(Compile(cache).cache_outcome(), v1::CACHE_OUTCOME_HIT);
  EXPECT_EQ(compiles_, 0);
}

TEST_F(LeaseTest, TakesOverFromAHolderThatLeavesNothing) {
  Cache cache = WithRival([](int claim) { return claim < 5 ? 7 : 0; });
  Compile(cache);
  EXPECT_EQ(claims_, 5);
  EXPECT_EQ(compiles_, 1);
}

TEST_F(LeaseTest, DoesNotWaitForAThirdHolder) {
  Cache cache = WithRival([](int claim) { return claim; });
  Compile(cache);
  EXPECT_EQ(claims_, 3);
  EXPECT_EQ(compiles_, 1);
}

TEST_F(LeaseTest, WaiterCanGiveUp) {
  std::stop_source stop;
  Cache cache = WithRival([&](int claim) {
    if (claim == 3) stop.request_stop();
    return 7;
  });
  const auto compile = [](const CallContext&) -> Task<Cache::Result> {
    co_return v1::CompileResult();
  };
  EXPECT_TRUE(absl::IsCancelled(
      Wait(cache.Compile(key_, {.stop = stop.get_token()}, compile)).status()));
}

TEST_F(CacheTest, FindsUnderAnyKeyAndKeepsUnderTheFirst) {
  Compile(cache_);
  const CacheKey own = HashOf("own");
  EXPECT_TRUE(Wait(cache_.Find({own, key_})));
  EXPECT_FALSE(Wait(cache_.Find({own})));
}

TEST_F(CacheTest, WithNoTierCompilesEachTime) {
  Cache off;
  Compile(off);
  Compile(off);
  EXPECT_EQ(compiles_, 2);
}

}  // namespace
}  // namespace kiln
