#include "inputs/source/clang/leading_includes.h"

#include <string>

#include "gtest/gtest.h"

namespace kiln::source {
namespace {

// What is found, a bar, and what is left of the file.
std::string Cut(const std::string& file) {
  const LeadingIncludes found = FindLeadingIncludes(file);
  return found.text + "|" + file.substr(found.end);
}

TEST(LeadingIncludesTest, CommentsAndLineEndsDoNotCount) {
  const std::string expected = "#include <a>\n#include \"b//c\"\n|int x;";
  EXPECT_EQ(Cut("#include <a>\n#include \"b//c\"\nint x;"), expected);
  EXPECT_EQ(Cut("\xEF\xBB\xBF/* x\n*/ # include<a> // y\r\n\r\n"
                "#include \"b//c\" /* z */\rint x;"),
            expected);
}

TEST(LeadingIncludesTest, AllElseIsLeftToClang) {
  for (const std::string rest :
       {"#define A\n#include <b>\n", "#include B\n", "#include_next <b>\n",
        "#include <b> c\n", "#include <b>", "#include <b\n>\n",
        "// \\\n#include <b>\n", "// \\ \n#include <b>\n",
        "#include <b> // \\\nint x;\n",
        "/* *\\\n/ int x; /* */\n#include <b>\n", "/* #include <b>\n"})
    EXPECT_EQ(Cut("#include <a>\n" + rest), "#include <a>\n|" + rest);
}

}  // namespace
}  // namespace kiln::source
