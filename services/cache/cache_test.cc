#include "services/cache/cache.h"

#include <memory>
#include <vector>

#include "gtest/gtest.h"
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
    const auto compile = [&](const CallContext&) {
      ++compiles_;
      v1::CompileResult result;
      result.set_outcome(outcome);
      result.add_timings()->set_stage("optimize");
      result.set_parts(3);
      result.set_compiled_parts(2);
      return result;
    };
    return cache.GetOrCompile(key_, {}, compile).value();
  }

  const CacheKey key_ = HashOf("key");
  int compiles_ = 0;
  Store* near_ = nullptr;
  Store* far_ = nullptr;
  Cache cache_{MakeTiers()};
};

TEST_F(CacheTest, HitClaimsNoWork) {
  EXPECT_FALSE(cache_.Find(key_));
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
    EXPECT_EQ(cache_.Find(key_).has_value(), outcome == v1::OUTCOME_SUCCEEDED);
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

TEST_F(CacheTest, WithNoTierCompilesEachTime) {
  Cache off;
  Compile(off);
  Compile(off);
  EXPECT_EQ(compiles_, 2);
}

}  // namespace
}  // namespace kiln
