#include "services/async/for_each.h"

#include <algorithm>
#include <atomic>

#include "services/async/notice.h"
#include "services/async/threads.h"
#include "services/base/first_error.h"

namespace kiln {

Task<absl::Status> ForEach(
    size_t count, size_t width, const CallContext& context,
    absl::FunctionRef<Task<absl::Status>(size_t, const CallContext&)> body) {
  FirstError error(context);
  std::atomic<size_t> next = 0;
  const auto run = [&]() -> Task<> {
    for (size_t i = next++; i < count && error.Get().ok(); i = next++)
      error.Update(co_await body(i, error.context()));
  };
  const size_t lanes = std::max<size_t>(std::min(count, width), 1);
  std::atomic<size_t> running = lanes;
  Notice all_ended;
  const auto help = [&]() -> Detached {
    co_await Sleep();
    co_await run();
    if (--running == 0) all_ended.Give();
  };
  for (size_t i = 1; i < lanes; ++i) help();
  co_await run();
  if (--running != 0) co_await all_ended.Await();
  co_return error.Get();
}

}  // namespace kiln
