#include "inputs/source/clang/cuda_arch.h"

#include "gtest/gtest.h"

namespace kiln::source {
namespace {

bool KnowsOnlyCudaArch(const char* text) {
  return source::KnowsOnlyCudaArch(text, v1::LANGUAGE_HIP);
}

TEST(CudaArchTest, OnlyCodeCounts) {
  EXPECT_TRUE(KnowsOnlyCudaArch("#if \\\n __CUDA_ARCH__>700"));
  EXPECT_TRUE(KnowsOnlyCudaArch("#if __CUDA_ARCH__ // not __HIP__"));
  EXPECT_TRUE(KnowsOnlyCudaArch(
      "/* __HIP__\n*/ f(\"\\\"__HIP__\");\n#if __CUDA_ARCH__"));
  EXPECT_TRUE(KnowsOnlyCudaArch("f(\"/*\", '\"'); __CUDA_ARCH__ /* open"));
  EXPECT_FALSE(KnowsOnlyCudaArch("// __CUDA_ARCH__\nf(\"__CUDA_ARCH__"));
  EXPECT_FALSE(KnowsOnlyCudaArch("#if MY__CUDA_ARCH__"));
}

TEST(CudaArchTest, AMacroOfHipOrAmdShowsThatTheFileKnowsMore) {
  EXPECT_FALSE(
      KnowsOnlyCudaArch("#if __CUDA_ARCH__ || __HIP_DEVICE_COMPILE__"));
  EXPECT_FALSE(
      KnowsOnlyCudaArch("#if __CUDA_ARCH__\n#elif defined(__gfx942__)"));
  EXPECT_TRUE(KnowsOnlyCudaArch("#if __CUDA_ARCH__ || NOT__HIP__"));
}

TEST(CudaArchTest, AMacroThatCudaLacksShowsNothingInCuda) {
  constexpr char kSource[] = "#if __CUDA_ARCH__ || __HIP_PLATFORM_AMD__";
  EXPECT_FALSE(source::KnowsOnlyCudaArch(kSource, v1::LANGUAGE_HIP));
  EXPECT_TRUE(source::KnowsOnlyCudaArch(kSource, v1::LANGUAGE_CUDA));
}

TEST(CudaArchTest, FindsADefinition) {
  constexpr char kSource[] =
      "#define A __CUDA_ARCH__\n # define __CUDA_ARCH__ 800";
  EXPECT_FALSE(DefinesCudaArch(kSource, 1));
  EXPECT_TRUE(DefinesCudaArch(kSource, 2));
  EXPECT_FALSE(DefinesCudaArch(kSource, 3));
}

}  // namespace
}  // namespace kiln::source
