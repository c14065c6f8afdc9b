// The files in plans/ are what each compiler has answered for
// `-O2 -MD -MF k.d -c k.cu -o k.o` and two chips, in /project.

#include "services/launch/plan.h"

#include <fstream>
#include <sstream>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "services/launch/attempt.h"
#include "services/launch/clang.h"
#include "services/launch/nvcc.h"
#include "services/steps/rules.h"

namespace kiln::launch {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

std::string Answer(const std::string& name) {
  std::ostringstream text;
  text << std::ifstream("services/launch/plans/" + name + ".txt").rdbuf();
  return text.str();
}

absl::StatusOr<Plan> Read(const std::string& name, const std::string& answer,
                          Words more = {}) {
  Call call = {"compiler", std::move(more), "/scratch"};
  call.arguments.insert(call.arguments.end(),
                        {"-MD", "-c", "k.cu", "-o", "k.o"});
  return name.starts_with("nvcc") ? ReadNvccPlan(call, {.errors = answer}, "")
                                  : ReadClangPlan(call, {.errors = answer});
}

Words KindsOf(const std::string& name) {
  const absl::StatusOr<Plan> plan = Read(name, Answer(name));
  EXPECT_EQ(plan.status(), absl::OkStatus());
  Words kinds;
  for (const Step& step : plan.value_or(Plan()).steps) {
    if (step.job) kinds.push_back(step.job->kind);
  }
  return kinds;
}

TEST(PlanTest, EachStepAfterPreprocessingIsAJob) {
  EXPECT_THAT(KindsOf("nvcc-12.4"),
              ElementsAre("cudafe++", "cicc", "ptxas", "cicc", "ptxas",
                          "fatbinary", "host"));
  EXPECT_THAT(KindsOf("nvcc-13.5"),
              testing::UnorderedElementsAreArray(KindsOf("nvcc-12.4")));
  EXPECT_THAT(
      KindsOf("clang-22-cuda"),
      ElementsAre("clang", "ptxas", "clang", "ptxas", "fatbinary", "clang"));
  EXPECT_THAT(KindsOf("clang-22-hip"),
              ElementsAre("clang", "lld", "clang", "lld", "clang"));
}

class EachPlanTest : public testing::TestWithParam<std::string> {};

INSTANTIATE_TEST_SUITE_P(Compilers, EachPlanTest,
                         testing::Values("nvcc-12.4", "nvcc-13.5",
                                         "clang-22-cuda", "clang-22-hip"));

TEST_P(EachPlanTest, JobsNameNothingOfTheCallers) {
  const absl::StatusOr<Plan> plan = Read(GetParam(), Answer(GetParam()));
  ASSERT_EQ(plan.status(), absl::OkStatus());
  EXPECT_EQ(plan->result.second, "k.o");
  EXPECT_EQ(plan->dependencies.second, "k.d");
  EXPECT_EQ(plan->errors, "");
  for (const Step& step : plan->steps) {
    if (!step.job) continue;
    const v1::Step job = OutlineOf(step, *step.job, {{"/project"}, true});
    EXPECT_EQ(CheckStep(job), absl::OkStatus());
    for (const char* own : {"/scratch", "/project", "/opt", "tmpxft", "k.o"})
      EXPECT_THAT(job.arguments(), Not(Contains(HasSubstr(own))));
  }
}

TEST_P(EachPlanTest, AnotherProgramOrAnotherFormIsNotGuessedAt) {
  const std::string start = GetParam().starts_with("nvcc") ? "#$ " : " ";
  for (const char* line : {R"("newtool" "/scratch/new.x")",
                           R"("ptxas" a | tee b)", R"("ptxas" $MORE)"}) {
    const auto plan = Read(GetParam(), Answer(GetParam()) + start + line);
    EXPECT_TRUE(absl::IsUnimplemented(plan.status())) << plan.status();
  }
}

TEST_P(EachPlanTest, AFlagThatTheDriverCarriesOutItselfIsRefused) {
  const std::string answer = Answer(GetParam());
  EXPECT_TRUE(
      absl::IsInvalidArgument(Read(GetParam(), answer, {"-v"}).status()));
  EXPECT_EQ(Read(GetParam(), answer, {"-Xptxas=-v"}).status(),
            absl::OkStatus());
}

TEST(PlanTest, ALineIsSplitAsByTheShell) {
  EXPECT_THAT(*SplitCommand(R"("/a b"/g++  -D "A=\"b \$c\"" "" -I'x y')"),
              ElementsAre("/a b/g++", "-D", R"(A="b $c")", "", "-Ix y"));
  EXPECT_FALSE(SplitCommand("gcc `id`").ok());
}

}  // namespace
}  // namespace kiln::launch
