#include "services/launch/roots.h"

#include "gtest/gtest.h"
#include "services/launch/markers.h"
#include "services/launch/nvcc_rule.h"

namespace kiln::launch {
namespace {

Roots Checkout() { return {{"/src/build", "/src"}, /*is_project=*/true}; }

TEST(RootsTest, OnlyWholePathsAreHidden) {
  const std::string text =
      "-I/src/a /src/build/b \"/src\" x=/src/builder /usr/src/c /src2 /a-b/src";
  const std::string hidden = Checkout().Hide(text);
  EXPECT_EQ(hidden,
            "-I/kiln-root-1/a /kiln-root-0/b \"/kiln-root-1\" "
            "x=/kiln-root-1/builder /usr/src/c /src2 /a-b/src");
  EXPECT_EQ(Checkout().Show(hidden), text);
  EXPECT_FALSE(Checkout().IsNamedIn("/usr/src/c /src2"));
}

TEST(RootsTest, APathThatNeedsEscapingIsNoRoot) {
  EXPECT_TRUE(Roots({"/src/build", "/my src"}, true).empty());
  EXPECT_TRUE(Roots({"/"}, false).empty());
}

TextTraits TraitsOf(const std::string& file, const std::string& code) {
  TextTraits traits;
  ScanText("# 1 \"" + file + "\" 1\n" + code + "\n# 2 \"/src/k.cu\" 2\n",
           Checkout(), traits);
  return traits;
}

TEST(MarkersTest, ARootCountsInCodeButNotInAMarker) {
  EXPECT_FALSE(TraitsOf("/src/a.h", "int x;").names_root);
  EXPECT_TRUE(TraitsOf("/usr/a.h", R"(puts("/src/a.h");)").names_root);
  EXPECT_TRUE(TraitsOf("/src/a.h", "f(__builtin_FILE());").names_root);
  const TextTraits of_library = TraitsOf("/usr/a.h", "f(__builtin_FILE());");
  EXPECT_TRUE(of_library.may_ask_for_path && !of_library.names_root);
}

TEST(MarkersTest, TimesAndIncludedFilesAreFound) {
  for (const char* code :
       {R"("Jan  2 1970")", R"("23:59:01")", R"("Sun Sep 16 01:03:52 1973")"})
    EXPECT_TRUE(TraitsOf("a.h", code).tells_time) << code;
  EXPECT_FALSE(TraitsOf("a.h", "a ? 10:20:30").tells_time);
  for (const char* code :
       {R"(asm(".incbin " "f");)", R"(asm(".INCLUDE \"f\"");)"})
    EXPECT_TRUE(TraitsOf("a.h", code).reads_files) << code;
  EXPECT_FALSE(TraitsOf("a.h", "set.includes(x);").reads_files);
}

TEST(NvccRuleTest, ListsEachEnteredFileOnce) {
  const char* const text =
      "# 0 \"k.cu\"\n# 0 \"<built-in>\"\n# 1 \"/usr/s.h\" 1 3 4\n"
      "# 1 \"a b.h\" 1\n# 5 \"renamed.y\"\n# 2 \"k.cu\" 2\n";
  EXPECT_EQ(*MakeNvccRule({"k.o"}, {text, text}),
            "k.o : k.cu \\\n    /usr/s.h \\\n    a\\ b.h\n");
  EXPECT_EQ(*MakeNvccRule({"k.o", false, true}, {text}),
            "k.o : k.cu \\\n    a\\ b.h\n\na\\ b.h:\n");
}

}  // namespace
}  // namespace kiln::launch
