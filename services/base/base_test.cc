#include "gtest/gtest.h"
#include "services/base/address.h"
#include "services/base/chip.h"
#include "services/base/text.h"

namespace kiln {
namespace {

TEST(AddressTest, ReadsEachForm) {
  EXPECT_EQ(Address::Parse("127.0.0.1:0").value().ToString(), "127.0.0.1:0");
  EXPECT_EQ(Address::Parse("farm").value().ToString(), "farm:7447");
  EXPECT_EQ(Address::Parse("[::1]:80").value().host, "::1");
  EXPECT_EQ(Address::Parse("[::1]").value().ToString(), "[::1]:7447");
  EXPECT_EQ(Address::Parse("unix:///run/kiln").value().unix_path, "/run/kiln");
}

TEST(AddressTest, RefusesOtherText) {
  for (const char* text : {"", ":80", "a:", "a:b", "a:65536", "::1", "[::1",
                           "unix:", "http://a:80"}) {
    EXPECT_TRUE(absl::IsInvalidArgument(Address::Parse(text).status())) << text;
  }
}

TEST(ChipTest, IgnoresCaseAndFeaturesButKeepsTheFeatures) {
  v1::ListTargetsResponse listing;
  listing.add_targets()->add_architectures()->set_name("sm_90");
  v1::Target& second = *listing.add_targets();
  second.add_architectures()->set_name("gfx90a");
  second.add_architectures()->set_name("gfx942");

  const Chip chip = FindChip(listing, " GFX942:XNACK+").value();
  EXPECT_EQ(chip.name, "gfx942:xnack+");
  EXPECT_EQ(&chip.target, &second);
  EXPECT_EQ(&chip.architecture, &second.architectures(1));
  for (const char* name : {"", "sm_9", "sm_90a", ":sm_90"})
    EXPECT_FALSE(FindChip(listing, name).has_value()) << name;
}

TEST(TextTest, EscapesWhatIsNotUtf8) {
  EXPECT_EQ(ValidUtf8("é€😀\n"), "é€😀\n");
  EXPECT_EQ(ValidUtf8("cut \xe2\x82"), R"(cut \xe2\x82)");
  EXPECT_EQ(ValidUtf8("overlong \xc0\xaf"), R"(overlong \xc0\xaf)");
  EXPECT_EQ(ValidUtf8("surrogate \xed\xa0\x80"), R"(surrogate \xed\xa0\x80)");
}

TEST(TextTest, PrintableEscapesControlCharacters) {
  EXPECT_EQ(Printable("é\033[2J\n\xc2\x9b"), R"(é\x1b[2J\x0a\xc2\x9b)");
  EXPECT_EQ(
      Printable("\u202ea\u202c\u2067b\u2069\u200f"),
      R"(\xe2\x80\xaea\xe2\x80\xac\xe2\x81\xa7b\xe2\x81\xa9\xe2\x80\x8f)");
  EXPECT_EQ(Printable("\u05d0\u0627"), "\u05d0\u0627");
}

}  // namespace
}  // namespace kiln
