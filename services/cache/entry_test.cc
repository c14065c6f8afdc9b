#include "services/cache/entry.h"

#include <string>

#include "gtest/gtest.h"

namespace kiln {
namespace {

TEST(EntryTest, GivesBackAnyValue) {
  for (const std::string& value :
       {std::string(), std::string("a\0b", 3), std::string(100'000, 'x')}) {
    EXPECT_EQ(DecodeEntry(HashOf("key"), EncodeEntry(HashOf("key"), value)),
              value);
  }
}

// Folders outlive a release: another layout needs another version.
TEST(EntryTest, HasTheDocumentedLayout) {
  EXPECT_EQ(EncodeEntry(HashOf("key"), "value"),
            std::string("KILN\1\0\0\0", 8) +
                std::string(BytesOf(HashOf("key"))) +
                std::string(BytesOf(HashOf("value"))) + "value");
}

TEST(EntryTest, RefusesAnotherKey) {
  EXPECT_FALSE(DecodeEntry(HashOf("b"), EncodeEntry(HashOf("a"), "value")));
}

TEST(EntryTest, RefusesEveryChangedByteAndEveryOtherLength) {
  const CacheKey key = HashOf("key");
  const std::string entry = EncodeEntry(key, "value");
  for (size_t i = 0; i < entry.size(); ++i) {
    std::string changed = entry;
    changed[i] ^= 1;
    EXPECT_FALSE(DecodeEntry(key, changed)) << i;
    EXPECT_FALSE(DecodeEntry(key, entry.substr(0, i))) << i;
  }
  EXPECT_FALSE(DecodeEntry(key, entry + '\0'));
}

}  // namespace
}  // namespace kiln
