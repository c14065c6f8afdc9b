#include <string>

#include "gtest/gtest.h"
#include "tests/support/compiling.h"

namespace kiln::test {
namespace {

// Squares @sum in each turn, and goes on to `next`.
std::string Loop(const std::string& name, const std::string& before,
                 const std::string& more, const std::string& next) {
  const std::string text = R"(
    $:
      %$.i = phi i32 [0, %)" +
                           before + R"(], [%$.j, %$]
      %$.old = load i32, ptr addrspace(3) @sum
      %$.new = mul i32 %$.old, %$.old
      store i32 %$.new, ptr addrspace(3) @sum
      )" + more + R"(
      %$.j = add i32 %$.i, 1
      %$.done = icmp eq i32 %$.j, %n
      br i1 %$.done, label %)" +
                           next + ", label %$, !llvm.loop !0\n";
  return Replace(text, "$", name);
}

TEST(FutilePromotionTest, LoopsBesideOneWithAFenceAreStillPromoted) {
  const std::string body =
      "  %n = load i32, ptr addrspace(1) %p\n  br label %start\n"
      "start:\n  br label %a\n" +
      Loop("a", "start", "", "b") + Loop("b", "a", "fence seq_cst", "c") +
      Loop("c", "b", "", "end") + "end:";
  const std::string module =
      kAmd.Kernel(body, R"(@sum = addrspace(3) global i32 undef
        !0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}})");
  for (const char* options : {"", "codegen_only: true"}) {
    // LLVM names the blocks of loops in comments.
    const std::string code = Compile({kAmd.arch, {module}, options}).assembly;
    int loops = 0, storing = 0;
    for (size_t at = code.find("Loop Header"); at != std::string::npos;
         at = code.find("Loop Header", at + 1)) {
      ++loops;
      storing += code.find("ds_write", at) < code.find("s_cbranch", at);
    }
    EXPECT_EQ(loops, 3) << code;
    EXPECT_EQ(storing, 1) << code;
  }
}

}  // namespace
}  // namespace kiln::test
