#ifndef KILN_SERVICES_COORDINATOR_BATCHES_H_
#define KILN_SERVICES_COORDINATOR_BATCHES_H_

#include <cstddef>
#include <span>
#include <vector>

namespace kiln {

// The indices of the parts that go to a worker in one order.
using Batch = std::vector<int>;

// Of parts whose texts have these sizes. The largest parts come first, and the
// batches shrink towards the end, so that the workers finish together.
std::vector<Batch> MakeBatches(std::span<const size_t> sizes, size_t workers);

}  // namespace kiln

#endif  // KILN_SERVICES_COORDINATOR_BATCHES_H_
