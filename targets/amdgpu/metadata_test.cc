#include "targets/amdgpu/metadata.h"

#include "gtest/gtest.h"

namespace kiln::amdgpu {
namespace {

TEST(MetadataTest, KeysAreStringsAndNothingIsCutOff) {
  // {"k": [1, {"j": 2}]}
  EXPECT_TRUE(IsSoundMetadata("\x81\xa1k\x92\x01\x81\xa1j\x02"));
  EXPECT_FALSE(IsSoundMetadata("\x81\xa1k\x92\x01\x81\xa1j"));
  // {[]: 1, []: 2}
  EXPECT_FALSE(IsSoundMetadata("\x82\x90\x01\x90\x02"));
}

}  // namespace
}  // namespace kiln::amdgpu
