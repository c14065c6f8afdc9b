#include "services/coordinator/batches.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

namespace kiln {

std::vector<Batch> MakeBatches(std::span<const size_t> sizes, size_t workers) {
  // Beside the compile of a larger part, an order costs nothing.
  constexpr size_t kMostBytesOfSmallPart = 4096;
  constexpr size_t kMostParts = 16;
  std::vector<int> order(sizes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(),
                    [&](int i) { return std::pair(sizes[i], -i); });
  std::vector<Batch> batches;
  for (std::span<int> rest = order; !rest.empty();) {
    const size_t count =
        sizes[rest.front()] > kMostBytesOfSmallPart
            ? 1
            : std::clamp<size_t>(rest.size() / (2 * workers), 1, kMostParts);
    batches.emplace_back(rest.data(), rest.data() + count);
    rest = rest.subspan(count);
  }
  return batches;
}

}  // namespace kiln
