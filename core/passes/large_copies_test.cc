#include <algorithm>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/compiling.h"

namespace kiln::test {
namespace {

constexpr char kLoad[] = "%v = load [4096 x i32], ptr addrspace(1) %from\n";

TEST(LargeCopiesTest, CodeDoesNotGrowWithTheSize) {
  for (const Vendor& vendor : {kAmd, kNvidia}) {
    for (const std::string& body : {
             std::string(kLoad) + "store [4096 x i32] %v, ptr addrspace(1) %p",
             std::string("store [9999 x i32] zeroinitializer, "
                         "ptr addrspace(1) %p"),
             std::string("call void @llvm.memcpy.inline(ptr addrspace(1) %p, "
                         "ptr addrspace(1) %from, i64 65536, i1 false)"),
             std::string("call void @llvm.memset.inline(ptr addrspace(1) %p, "
                         "i8 1, i64 65536, i1 false)"),
         }) {
      const std::string module = vendor.Kernel(
          "%from = load ptr addrspace(1), ptr addrspace(1) %p\n" + body);
      const std::string code = Compile({vendor.arch, {module}}).assembly;
      EXPECT_GT(std::ranges::count(code, '\n'), 20) << body;
      EXPECT_LT(std::ranges::count(code, '\n'), 1500) << body;
    }
  }
}

// Twenty would not fit on the stack.
TEST(LargeCopiesTest, AllStoresOfAValueShareOneCopyOfIt) {
  std::string body = "%from = load ptr addrspace(1), ptr addrspace(1) %p\n";
  body += kLoad;
  for (int i = 0; i < 20; ++i) {
    body += Replace(
        "%p$ = getelementptr [4096 x i32], ptr addrspace(1) %p, "
        "i32 $\nstore [4096 x i32] %v, ptr addrspace(1) %p$\n",
        "$", std::to_string(i));
  }
  EXPECT_THAT(Compile({kAmd.arch, {kAmd.Kernel(body)}}).assembly,
              testing::ContainsRegex("private_segment_fixed_size 16[0-9]{3}"));
}

TEST(LargeCopiesTest, SwapsTakeTurnsOnTheStack) {
  std::string body = "%q = load ptr addrspace(1), ptr addrspace(1) %p\n";
  for (int i = 0; i < 20; ++i) {
    body += Replace(R"(
        %a$ = load [2048 x i32], ptr addrspace(1) %p
        %b$ = load [2048 x i32], ptr addrspace(1) %q
        store [2048 x i32] %b$, ptr addrspace(1) %p
        store [2048 x i32] %a$, ptr addrspace(1) %q)",
                    "$", std::to_string(i));
  }
  EXPECT_THAT(
      Compile({kAmd.arch, {kAmd.Kernel(body)}}).assembly,
      testing::ContainsRegex("private_segment_fixed_size (8|16)[0-9]{3}"));
}

TEST(LargeCopiesTest, BuffersAreStillCopied) {
  const std::string module = kAmd.Kernel(R"(
      %buffer = load ptr addrspace(7), ptr addrspace(1) %p
      %v = load [300 x i32], ptr addrspace(7) %buffer
      store [300 x i32] %v, ptr addrspace(1) %p)");
  EXPECT_THAT(Compile({kAmd.arch, {module}}).assembly,
              testing::HasSubstr("buffer_load"));
}

}  // namespace
}  // namespace kiln::test
