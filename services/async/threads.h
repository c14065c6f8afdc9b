// The process's threads for tasks. Each starts when it is first needed, and
// their number does not depend on how many tasks there are.

#ifndef KILN_SERVICES_ASYNC_THREADS_H_
#define KILN_SERVICES_ASYNC_THREADS_H_

#include <chrono>
#include <coroutine>

namespace kiln {

// There is one thread at first. Whoever makes tasks block for long, each on a
// worker say, allows as many more, and later takes them back with a negative
// count.
void AllowThreads(int count);

// Has one of the threads resume `task`, after `delay` and after those that were
// ready before it.
void Resume(std::coroutine_handle<> task,
            std::chrono::steady_clock::duration delay = {});

// For the threads that serve the network.
void ForbidBlockingOnThisThread();

// To be awaited: goes on on one of the threads, while the caller's is free.
struct Sleep : std::suspend_always {
  explicit Sleep(std::chrono::steady_clock::duration time = {}) : time(time) {}
  void await_suspend(std::coroutine_handle<> task) const { Resume(task, time); }

  std::chrono::steady_clock::duration time;
};

// To be awaited before work that may take long or block, such as reading a
// file. It changes threads only if the present one must not block.
struct ReadyToBlock : Sleep {
  bool await_ready() const;
};

}  // namespace kiln

#endif  // KILN_SERVICES_ASYNC_THREADS_H_
