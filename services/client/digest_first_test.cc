// Digests in a request, and against a real server.

#include "services/client/digest_first.h"

#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "kiln/client.h"
#include "services/async/wait.h"
#include "services/base/constants.h"
#include "services/base/digest.h"
#include "services/cache/cache_options.h"
#include "services/cache/key.h"
#include "services/server/server.h"
#include "services/testing/fixtures.h"
#include "services/testing/variants.h"

namespace kiln {
namespace {

v1::CompileRequest LargeRequest(const std::string& kernel = "probe") {
  v1::CompileRequest request = QuickRequest(kernel);
  request.mutable_module()->mutable_data()->resize(64 << 10, '\n');
  return request;
}

TEST(WithDigestsTest, KeepsEveryOtherField) {
  for (auto [name, request] : VariantsOf(LargeRequest())) {
    const std::optional<v1::CompileRequest> abridged = WithDigests(request);
    ASSERT_EQ(abridged.has_value(), name != "no_cache" &&
                                        name != "module.data" &&
                                        !name.starts_with("module.source"))
        << name;
    if (!abridged) continue;
    const v1::Digest digest = DigestOf(request.module());
    *request.mutable_module()->mutable_digest() = digest;
    EXPECT_EQ(abridged->DebugString(), request.DebugString()) << name;
  }
}

TEST(WithDigestsTest, AbridgesALargeLibraryOfASmallModule) {
  v1::CompileRequest request = QuickRequest();
  *request.add_link_modules() = LargeRequest().module();
  const v1::CompileRequest abridged = WithDigests(request).value();
  EXPECT_EQ(abridged.module().data(), request.module().data());
  EXPECT_TRUE(abridged.link_modules(0).has_digest());
}

TEST(WithDigestsTest, AbridgesTheHeadersOfSourceCodeButNotItsText) {
  const std::string large(64 << 10, ' ');
  v1::CompileRequest request = SourceRequest(v1::LANGUAGE_CUDA, large, "sm_90");
  EXPECT_FALSE(WithDigests(request).has_value());
  request.mutable_module()->mutable_source()->add_headers()->set_text(large);
  const v1::Source abridged = WithDigests(request).value().module().source();
  EXPECT_EQ(abridged.text(), large);
  EXPECT_EQ(abridged.headers(0).digest().size_bytes(), large.size());
}

class DigestFirstTest : public ::testing::Test {
 protected:
  std::vector<v1::CompileResponse> CompileMany(
      const std::vector<v1::CompileRequest>& requests) const {
    std::vector<v1::CompileResponse> responses(requests.size());
    size_t answers = 0;
    client_.CompileMany(
        requests, [&](size_t i, absl::StatusOr<v1::CompileResponse> answer) {
          ++answers;
          responses[i] = answer.value();
        });
    EXPECT_EQ(answers, requests.size());
    return responses;
  }

  const std::unique_ptr<Pool> pool_ = StartPool({.max_workers = 1});
  const std::unique_ptr<Cache> cache_ = OpenCache({}).value();
  const Coordinator coordinator_{*pool_, *cache_};
  const std::unique_ptr<Server> server_ =
      Server::Start(Address::Parse("127.0.0.1:0").value(), coordinator_)
          .value();
  const Client client_ = Client::Create(server_->address()).value();
};

TEST_F(DigestFirstTest, CompileSendsTheContentWhenAsked) {
  const v1::CompileResult miss = client_.Compile(LargeRequest())->results(0);
  const v1::CompileResult hit = client_.Compile(LargeRequest())->results(0);
  EXPECT_EQ(miss.cache_outcome(), v1::CACHE_OUTCOME_MISS);
  EXPECT_EQ(hit.cache_outcome(), v1::CACHE_OUTCOME_HIT);
  EXPECT_EQ(hit.artifacts(0).data(), miss.artifacts(0).data());
}

// The content alone is more than the server would receive.
TEST_F(DigestFirstTest, HitSendsNoContent) {
  std::vector<v1::CompileRequest> requests = {QuickRequest()};
  requests[0].mutable_module()->mutable_data()->resize(kMaxRequestBytes);
  const auto offer = Wait(pool_->Targets({})).value();
  const auto succeed = [](const CallContext&) -> Task<Cache::Result> {
    v1::CompileResult result;
    result.set_outcome(v1::OUTCOME_SUCCEEDED);
    co_return result;
  };
  ASSERT_TRUE(
      Wait(cache_->GetOrCompile(
               CacheKeys(requests[0], *offer).OfResult("gfx942"), {}, succeed))
          .ok());
  EXPECT_EQ(client_.Compile(requests[0]).value().results(0).cache_outcome(),
            v1::CACHE_OUTCOME_HIT);
  EXPECT_EQ(CompileMany(requests)[0].results(0).cache_outcome(),
            v1::CACHE_OUTCOME_HIT);
}

TEST_F(DigestFirstTest, StreamMixesSmallCachedAndMissingModules) {
  std::vector<v1::CompileRequest> requests;
  for (int i = 0; i < 18; ++i) {
    const std::string kernel = absl::StrCat("k", i);
    requests.push_back(i % 3 == 0 ? QuickRequest(kernel)
                                  : LargeRequest(kernel));
    if (i % 3 == 1) {
      ASSERT_TRUE(client_.Compile(requests.back()).ok());
    }
  }
  const std::vector<v1::CompileResponse> responses = CompileMany(requests);
  for (int i = 0; i < 18; ++i) {
    const v1::CompileResult& result = responses[i].results(0);
    EXPECT_EQ(result.kernels(0).name(), absl::StrCat("k", i));
    EXPECT_EQ(result.cache_outcome(),
              i % 3 == 1 ? v1::CACHE_OUTCOME_HIT : v1::CACHE_OUTCOME_MISS);
  }
}

TEST_F(DigestFirstTest, CallersOwnDigestComesBackAsMissing) {
  const v1::CompileRequest request = WithDigests(LargeRequest()).value();
  EXPECT_EQ(client_.Compile(request)->missing_digests_size(), 1);
  EXPECT_EQ(CompileMany({request})[0].missing_digests_size(), 1);
}

}  // namespace
}  // namespace kiln
