#include "services/cli/excerpt.h"

#include <string>

#include "gtest/gtest.h"

namespace kiln {
namespace {

TEST(ExcerptTest, TheCaretStandsBelowItsByte) {
  EXPECT_EQ(FormatExcerpt("int x = y;", 7, 9),
            "    7 | int x = y;\n      |         ^\n");
  EXPECT_EQ(FormatExcerpt("\té\033y", 123456, 5),
            "123456 |     é\\x1by\n       |          ^\n");
  EXPECT_EQ(FormatExcerpt("f()", 1, 50), "    1 | f()\n      |    ^\n");
}

TEST(ExcerptTest, ALongLineIsCutOnBothSides) {
  const std::string near(100, 'a');
  EXPECT_EQ(FormatExcerpt(std::string(5000, 'a'), 1, 2000),
            "    1 | ..." + near + near + "...\n      | " +
                std::string(103, ' ') + "^\n");
}

}  // namespace
}  // namespace kiln
