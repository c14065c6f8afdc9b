#include "services/server/flags.h"

#include <cstdlib>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace kiln {
namespace {

using ::testing::HasSubstr;
using Words = std::vector<const char*>;

absl::StatusOr<std::optional<ServerFlags>> Parse(Words words) {
  words.insert(words.begin(), "kilnd");
  return ParseServerFlags(static_cast<int>(words.size()), words.data());
}

ServerFlags FlagsOf(const Words& words) { return Parse(words).value().value(); }

std::string RefusalOf(const Words& words) {
  const absl::Status status = Parse(words).status();
  EXPECT_TRUE(absl::IsInvalidArgument(status)) << status;
  return std::string(status.message());
}

TEST(ServerFlagsTest, BeyondLoopbackTakesAuthenticationOrAFlag) {
  EXPECT_TRUE(FlagsOf({}).listen.IsLocal());
  constexpr char kOpen[] = "--listen=0.0.0.0:0";
  EXPECT_THAT(RefusalOf({kOpen}), HasSubstr("--allow-unauthenticated"));
  for (const char* flag :
       {"--allow-unauthenticated", "--tokens=file", "--tls-client-ca=file"}) {
    EXPECT_FALSE(FlagsOf({kOpen, flag}).listen.IsLocal()) << flag;
  }
}

TEST(ServerFlagsTest, AnEmptyPathDoesNotTurnAuthenticationOff) {
  EXPECT_THAT(RefusalOf({"--tokens", ""}), HasSubstr("the path is empty"));
}

TEST(ServerFlagsTest, RequestsAreLimitedToWhatProtobufCanRead) {
  EXPECT_EQ(FlagsOf({"--max-request-size=1G"}).server.limits.max_request_bytes,
            1u << 30);
  for (const char* size : {"0", "2G"})
    EXPECT_THAT(RefusalOf({"--max-request-size", size}), HasSubstr("below 2G"));
}

TEST(ServerFlagsTest, FlagsOfRedisNeedItsUrlAndASensibleTime) {
  constexpr char kRedis[] = "--redis=redis://:secret@localhost";
  EXPECT_EQ(FlagsOf({kRedis, "--redis-lease=0.25"}).cache.redis.lease.count(),
            250);
  EXPECT_THAT(RefusalOf({"--redis-password-file=file"}),
              HasSubstr("requires --redis"));
  EXPECT_THAT(RefusalOf({kRedis, "--redis-lease=0"}),
              AllOf(HasSubstr("from 0.01"), Not(HasSubstr("secret"))));
}

TEST(ServerFlagsTest, TheCacheFollowsTheFlagsAndThenTheVariables) {
  setenv("KILN_CACHE_DIR", "/variable", 1);
  setenv("KILN_CACHE_SIZE", "1K", 1);
  const CacheOptions by_variables = FlagsOf({}).cache;
  const CacheOptions by_flags =
      FlagsOf({"--cache-dir=/flag", "--cache-size=2K"}).cache;
  unsetenv("KILN_CACHE_DIR");
  unsetenv("KILN_CACHE_SIZE");
  EXPECT_EQ(by_variables.folder, "/variable");
  EXPECT_EQ(by_variables.disk_bytes, 1024u);
  EXPECT_EQ(by_flags.folder, "/flag");
  EXPECT_EQ(by_flags.disk_bytes, 2048u);
}

}  // namespace
}  // namespace kiln
