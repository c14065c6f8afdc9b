#ifndef KILN_SERVICES_POOL_POOL_H_
#define KILN_SERVICES_POOL_POOL_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "services/base/mutex.h"
#include "services/cache/store.h"
#include "services/coordinator/job_runner.h"
#include "services/pool/fair_queue.h"
#include "services/pool/pool_options.h"

namespace kiln {

class Installation;
class Worker;
class Workers;

// Runs jobs on warm worker processes, one job at a time on each, and each
// client's in turn. A job holds a thread only while it has a worker.
//
// A call that is told to stop leaves the queue, or kills its worker. A worker
// is also replaced when it has crashed, passed a limit, retired or grown too
// large.
//
// Thread-safe. The process must not ignore SIGCHLD.
class Pool final : public JobRunner {
 public:
  // An eager pool starts its workers, but does not wait for them: if they
  // cannot serve, the first call says so. INVALID_ARGUMENT for bad options,
  // else UNAVAILABLE.
  //
  // With `toolchains`, Targets needs no worker as long as the installation is
  // one that some pool has seen before.
  static absl::StatusOr<std::unique_ptr<Pool>> Create(
      PoolOptions options, std::unique_ptr<Store> toolchains = nullptr);

  // Kills the workers. No call may be running. A program that is about to exit
  // need not destroy its pool: the workers end when their sockets close.
  ~Pool() override;

  Task<absl::StatusOr<worker::v1::Answer>> Run(
      const Work& work, const CallContext& context) override;
  Task<absl::StatusOr<std::shared_ptr<const worker::v1::Offer>>> Targets(
      const CallContext& context) override;
  Task<absl::Status> TakeTurn(const CallContext& context,
                              absl::FunctionRef<absl::Status()> job) override;
  absl::Status failure() const override;
  v1::WorkerStatus Status() const override;
  int parallelism() const override { return options_.max_workers; }

  // Says whether a worker of this toolchain can be had, and may block to find
  // out. A server calls it a few times a second, from one thread. From then on,
  // jobs that get no worker wait, as they should while the same files are
  // installed again. If the trouble lasts while no file changes, it becomes the
  // failure().
  absl::Status Watch();

 private:
  Pool(PoolOptions options, std::vector<std::string> command,
       std::unique_ptr<Store> toolchains);

  // Waits for a turn, and then for Workers::Use.
  Task<absl::Status> WithWorker(const std::optional<std::string>& owner,
                                bool continues_request,
                                const CallContext& context,
                                absl::FunctionRef<absl::Status(Worker&)> use);
  Task<absl::Status> AwaitTurn(FairQueue::Job& job);
  void StartJobs() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  // Runs a job again whose worker someone else has killed.
  Task<absl::Status> Retry(const Work& work, const CallContext& context,
                           worker::v1::Answer& answer);

  const PoolOptions options_;
  const std::unique_ptr<Workers> workers_;

  // Only for Watch: the files that it has last tried, and since when.
  std::shared_ptr<const Installation> tried_;
  CallContext::Clock::time_point first_try_;

  mutable Mutex mutex_;
  FairQueue queue_ ABSL_GUARDED_BY(mutex_);
  bool is_watched_ ABSL_GUARDED_BY(mutex_) = false;
  // No job starts while either is an error.
  absl::Status trouble_ ABSL_GUARDED_BY(mutex_);
  absl::Status failure_ ABSL_GUARDED_BY(mutex_);
  uint64_t jobs_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace kiln

#endif  // KILN_SERVICES_POOL_POOL_H_
