#include "services/coordinator/batches.h"

#include <vector>

#include "gtest/gtest.h"

namespace kiln {
namespace {

TEST(BatchesTest, LargePartsComeFirstAndAlone) {
  const std::vector<size_t> sizes = {10, 9000, 30, 20, 50000, 40};
  EXPECT_EQ(MakeBatches(sizes, /*workers=*/1),
            (std::vector<Batch>{{4}, {1}, {5, 2}, {3}, {0}}));
}

TEST(BatchesTest, EveryWorkerHasWorkUntilTheEnd) {
  const std::vector<size_t> sizes(1000, 500);
  const std::vector<Batch> batches = MakeBatches(sizes, /*workers=*/8);
  EXPECT_LT(batches.size(), 150);
  int next = 0;
  for (const Batch& batch : batches) {
    if (batch.size() > 1) {
      EXPECT_LE(batch.size() * 8, sizes.size() - next);
    }
    for (const int part : batch) EXPECT_EQ(part, next++);
  }
  EXPECT_EQ(next, sizes.size());
}

}  // namespace
}  // namespace kiln
