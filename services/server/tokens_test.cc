#include "services/server/tokens.h"

#include <string>

#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace kiln {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

constexpr char kSecret[] = "3f9a0c7e51b84d26a0e97c14";

absl::StatusOr<TenantsByToken> Parse(absl::string_view text) {
  return ParseTokens("file", absl::StrReplaceAll(text, {{"SECRET", kSecret}}));
}

TEST(TokensTest, ACommentIsNoToken) {
  const TenantsByToken tenants = Parse("# All.\nSECRET #ci\n").value();
  ASSERT_EQ(tenants.size(), 1U);
  EXPECT_THAT(tenants.at(HashOf(kSecret)), StartsWith("token-"));
  EXPECT_EQ(Parse(" red\tSECRET  # for the CI ").value().at(HashOf(kSecret)),
            "red");
}

TEST(TokensTest, TakesUsualNamesAndTokens) {
  for (const char* line :
       {"machine-learning-k8s-nightly2 SECRET",
        "MachineLearningPlatform SECRET", "ResearchTeamGPU01 SECRET",
        "builder@example.com SECRET", "red a#3f9a0c7e51b84d26",
        "q3Zr+8xL/w0KpT1vYb7NcA==", "7d444840-9dc0-11d1-b245-5ffdce74fad2"})
    EXPECT_TRUE(Parse(line).ok()) << line;
}

TEST(TokensTest, RefusesASlipByItsLineAndQuotesNothing) {
  for (const char* line : {"green ",
                           "green $UNSET",
                           "Xk3v9QzT7mWp continuous-integration",
                           "// SECRET",
                           "================",
                           "[production-tenants]",
                           R"(ci "${CI_TOKEN_PRODUCTION}")",
                           "ci TOKEN_GOES_HERE_PLEASE",
                           "green ${TOKEN_OF_THE_CI}",
                           "green {{ci_token_of_green}}",
                           "machine-learning-team ",
                           "ResearchTeamGPU01 ",
                           "machine-learning-2 #SECRET",
                           "SECRET green",
                           "SECRET machine-learning-team",
                           "SECRET SECRET0",
                           "red SECRET more",
                           "red 0123456789abcde",
                           "red SECRET\xc3\xa9",
                           "red SECRET1"}) {
    const absl::Status status =
        Parse(std::string("blue SECRET1\n\n") + line).status();
    EXPECT_THAT(std::string(status.message()), StartsWith("file:3: ")) << line;
    EXPECT_THAT(std::string(status.message()), Not(HasSubstr(kSecret)));
  }
}

}  // namespace
}  // namespace kiln
