#ifndef KILN_SERVICES_ASYNC_WAIT_H_
#define KILN_SERVICES_ASYNC_WAIT_H_

#include <future>
#include <utility>

#include "services/async/task.h"

namespace kiln {

// Runs `task` on this thread until it first has to wait, and then blocks until
// it has ended. Not for use within a task.
template <typename T>
T Wait(Task<T> task) {
  std::promise<T> promise;
  std::future<T> result = promise.get_future();
  [](Task<T>& task, std::promise<T> promise) -> Detached {
    promise.set_value(co_await task);
  }(task, std::move(promise));
  return result.get();
}

}  // namespace kiln

#endif  // KILN_SERVICES_ASYNC_WAIT_H_
