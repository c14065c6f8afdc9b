#ifndef KILN_SERVICES_ASYNC_NOTICE_H_
#define KILN_SERVICES_ASYNC_NOTICE_H_

#include <atomic>
#include <coroutine>
#include <stop_token>

#include "services/async/task.h"
#include "services/async/threads.h"

namespace kiln {

// Wakes one task, once. That task may destroy it as soon as it has woken.
// Thread-safe.
class Notice {
 public:
  // May come before the wait, and more than once. Never runs the task itself,
  // so it may be called under a lock.
  void Give() {
    void* const given = this;
    void* const waiting = state_.exchange(given);
    if (waiting != nullptr && waiting != given)
      Resume(std::coroutine_handle<>::from_address(waiting));
  }

  // Until it is given, or a stop is requested.
  Task<> Await(std::stop_token stop = {}) {
    struct Given : std::suspend_always {
      bool await_suspend(std::coroutine_handle<> task) const {
        void* none = nullptr;
        return state.compare_exchange_strong(none, task.address());
      }
      std::atomic<void*>& state;
    };
    const std::stop_callback on_stop(stop, [this] { Give(); });
    co_await Given{{}, state_};
  }

 private:
  // Null, then the waiting task, and `this` once it is given.
  std::atomic<void*> state_ = nullptr;
};

}  // namespace kiln

#endif  // KILN_SERVICES_ASYNC_NOTICE_H_
