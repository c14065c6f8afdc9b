#include "inputs/source/clang/pragmas.h"

#include "gtest/gtest.h"

namespace kiln::source {
namespace {

TEST(PragmasTest, OnlyThoseThatAreKnownSurvive) {
  for (const char* text : {" once\r\n", "unroll(4)", " GCC  diagnostic push",
                           "nv_diag_suppress 1", "once// weak"})
    EXPECT_TRUE(SurvivesPrecompiling(text)) << text;
  for (const char* text : {"weak f", "clang deprecated(M)", "oncer", "\nonce",
                           "clang fp contract(on) eval_method(double)"})
    EXPECT_FALSE(SurvivesPrecompiling(text)) << text;
}

}  // namespace
}  // namespace kiln::source
