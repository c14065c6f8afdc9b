#include "services/launch/schedule.h"

#include <algorithm>
#include <deque>
#include <latch>

#include "services/base/first_error.h"
#include "services/base/parallel.h"

namespace kiln::launch {

absl::Status RunInOrder(
    const std::vector<Step>& steps, const CallContext& context,
    absl::FunctionRef<absl::Status(size_t, const CallContext&)> run) {
  std::deque<std::latch> ends;
  while (ends.size() < steps.size()) ends.emplace_back(1);
  FirstError first_error(context);
  // It starts them in order, so none waits for one that cannot start.
  ParallelFor(steps.size(), steps.size(), [&](size_t i) {
    for (size_t maker = 0; maker < i; ++maker) {
      const Words& made = steps[maker].outputs;
      if (std::ranges::find_first_of(made, steps[i].inputs) != made.end())
        ends[maker].wait();
    }
    if (first_error.Get().ok())
      first_error.Update(run(i, first_error.context()));
    ends[i].count_down();
  });
  return first_error.Get();
}

}  // namespace kiln::launch
