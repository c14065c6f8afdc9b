#include "inputs/source/clang/arguments.h"

#include <string>

#include "absl/strings/str_join.h"
#include "gmock/gmock.h"
#include "google/protobuf/text_format.h"
#include "gtest/gtest.h"

namespace kiln::source {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

// Made-up names, since nothing may be decided by a real one.
constexpr char kGreen[] =
    "architecture: 'green' triple: 'green-triple' dialect: SOURCE_DIALECT_CUDA";
constexpr char kRed[] =
    "architecture: 'red' triple: 'red-triple' dialect: SOURCE_DIALECT_HIP "
    "default_wave_size: 32";

FrontendJob JobOf(const std::string& chip, const std::string& more) {
  FrontendJob job;
  EXPECT_TRUE(
      google::protobuf::TextFormat::ParseFromString(chip + " " + more, &job));
  return job;
}

// The words, each followed by a space.
std::string Line(v1::Language language, const char* chip,
                 const std::string& more = "") {
  FrontendJob job = JobOf(chip, more);
  job.set_language(language);
  return absl::StrJoin(DriverArguments(job), " ") + " ";
}

// clang-format off
TEST(ArgumentsTest, TheTargetChoosesTheDialect) {
  EXPECT_THAT(Line(v1::LANGUAGE_HIP, kGreen), AllOf(HasSubstr("-x cuda --offload-arch=green "), HasSubstr("kiln_hip.h")));
  EXPECT_THAT(Line(v1::LANGUAGE_CUDA, kRed), AllOf(HasSubstr("-x hip --offload-arch=red "), HasSubstr("-D__CUDACC__")));
  EXPECT_THAT(Line(v1::LANGUAGE_OPENCL, kGreen), HasSubstr("-x cl --target=green-triple -march=green "));
  EXPECT_THAT(Line(v1::LANGUAGE_OPENCL, kRed), HasSubstr("-x cl --target=red-triple -mcpu=red "));
}

TEST(ArgumentsTest, EachOptionBringsItsFlag) {
  const struct { const char *chip, *more, *flag; } rows[] = {
      {kGreen, "options { optimization_level: 2 }", " -O2 "},
      {kGreen, "options { fast_math: true }", " -ffast-math "},
      {kGreen, "options { relocatable: true }", " -fgpu-rdc "},
      {kGreen, "options { debug_info: DEBUG_INFO_FULL }", " --cuda-noopt-device-debug "},
      {kGreen, "include_folders: 'inc' standard: 'S'", " -I inc -std=S "},
      {kGreen, "sdk: '/sdk'", " -isystem /sdk/cccl "},
      {kRed, "sdk: '/sdk'", "kiln_rocm.cuh "},
      {kRed, "options { debug_info: DEBUG_INFO_FULL }", " -g "},
      {kRed, "options { amdgpu { wave_size: 64 } }", "SIZE__=64 -mwavefrontsize64 "},
      {kRed, "options { amdgpu { code_object_version: 5 } }", " -mcode-object-version=5 "},
      {kRed, "options { amdgpu { printf_kind: PRINTF_KIND_BUFFERED } }", " -mprintf-kind=buffered "},
  };
  for (const auto& [chip, more, flag] : rows) {
    EXPECT_THAT(Line(v1::LANGUAGE_HIP, chip, more), HasSubstr(flag));
    EXPECT_THAT(Line(v1::LANGUAGE_HIP, chip), Not(HasSubstr(flag)));
  }
  EXPECT_THAT(Line(v1::LANGUAGE_HIP, kRed), HasSubstr("-D__AMDGCN_WAVEFRONT_SIZE=32 "));
}
// clang-format on

TEST(ArgumentsTest, AChipKeepsItsOwnCudaArch) {
  const std::string macros = "macros: ['__CUDA_ARCH__=800', 'N=1']";
  EXPECT_THAT(MacrosOf(JobOf(kGreen, macros)), ElementsAre("N=1"));
  EXPECT_THAT(MacrosOf(JobOf(kRed, macros)),
              ElementsAre("__CUDA_ARCH__=800", "N=1"));
}

}  // namespace
}  // namespace kiln::source
