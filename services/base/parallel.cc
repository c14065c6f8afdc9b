#include "services/base/parallel.h"

#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <fstream>
#include <system_error>
#include <thread>
#include <vector>

#include "services/base/first_error.h"

namespace kiln {

void ParallelFor(size_t count, size_t max_threads,
                 absl::FunctionRef<void(size_t)> body) {
  std::atomic<size_t> next = 0;
  const auto run = [&] {
    for (size_t i = next++; i < count; i = next++) body(i);
  };
  std::vector<std::jthread> helpers;
  try {
    while (helpers.size() + 1 < std::min(count, max_threads))
      helpers.emplace_back(run);
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
    // At the system's limit, those that have started do it all.
  }
  run();
}

absl::Status ParallelTry(
    size_t count, size_t max_threads, const CallContext& context,
    absl::FunctionRef<absl::Status(size_t, const CallContext&)> body) {
  FirstError first_error(context);
  ParallelFor(count, max_threads, [&](size_t i) {
    if (first_error.Get().ok())
      first_error.Update(body(i, first_error.context()));
  });
  return first_error.Get();
}

int AvailableCores() {
  cpu_set_t allowed;
  int64_t cores = sched_getaffinity(0, sizeof(allowed), &allowed) == 0
                      ? CPU_COUNT(&allowed)
                      : std::thread::hardware_concurrency();
  // With no quota, the first word is "max".
  int64_t quota = 0;
  int64_t period = 0;
  if (std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period &&
      period > 0) {
    cores = std::min(cores, (quota + period - 1) / period);
  }
  // A job takes a worker with its threads, and some of the caller's.
  constexpr rlim_t kTasksOfJob = 8;
  if (rlimit tasks; getrlimit(RLIMIT_NPROC, &tasks) == 0)
    cores = std::min(cores, static_cast<int64_t>(tasks.rlim_cur / kTasksOfJob));
  return static_cast<int>(std::max<int64_t>(cores, 1));
}

}  // namespace kiln
