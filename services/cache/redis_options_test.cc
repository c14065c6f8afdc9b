#include "services/cache/redis_options.h"

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace kiln {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

RedisAddress Parse(const std::string& url) {
  return RedisAddress::From({.url = url}).value();
}

TEST(RedisAddressTest, FillsInDefaults) {
  EXPECT_EQ(Parse("redis://cache").ToString(), "redis://cache:6379/0");
  EXPECT_EQ(Parse("redis://[::1]/").ToString(), "redis://[::1]:6379/0");
  EXPECT_EQ(Parse("rediss://[::1]:7/2").ToString(), "rediss://[::1]:7/2");
}

TEST(RedisAddressTest, TakesSeveralSentinels) {
  EXPECT_EQ(Parse("redis+sentinel://a,b:7/main").ToString(),
            "redis+sentinel://a:26379,b:7/main/0");
  EXPECT_EQ(Parse("rediss+sentinel://:p@[::1]/main/3").ToString(),
            "rediss+sentinel://[::1]:26379/main/3");
}

TEST(RedisAddressTest, DecodesUserAndPasswordAndShowsNeither) {
  const RedisAddress address = Parse("redis://a%3Ab:p:@/%25@cache:1");
  EXPECT_EQ(address.user, "a:b");
  EXPECT_EQ(address.password, "p:@/%");
  EXPECT_EQ(address.ToString(), "redis://cache:1/0");
}

TEST(RedisAddressTest, RefusalQuotesNothing) {
  for (const char* url :
       {"secret", "http://:secret@cache", "redis://secret@cache",
        "redis://secret@cache:1", "redis://:secret", "redis://user:secret",
        "redis://:secret%@cache", "redis://:secret%zz@cache",
        "redis://:secret@", "redis://:secret@cache:0",
        "redis://:secret@cache:65536", "redis://:secret@cache/-1",
        "redis://:secret@a,b", "redis+sentinel://:secret@a",
        "redis+sentinel://:secret@a,/main", "redis://cache/secret",
        "redis://cache?password=secret"}) {
    const absl::Status status = RedisAddress::From({.url = url}).status();
    EXPECT_TRUE(absl::IsInvalidArgument(status)) << url;
    EXPECT_THAT(status.ToString(), Not(HasSubstr("secret")));
  }
}

}  // namespace
}  // namespace kiln
