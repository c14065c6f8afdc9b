#include "services/pool/pool.h"

#include <algorithm>
#include <utility>

#include "core/status_macros.h"
#include "services/async/threads.h"
#include "services/base/parallel.h"
#include "services/pool/workers.h"

namespace kiln {
namespace {

using Clock = CallContext::Clock;
using worker::v1::Answer;

// For tenants that would else have to wait for another's long jobs.
int ExtraJobs(const PoolOptions& options) {
  return std::max(2, options.max_workers / 4);
}

// Only a server, whose pool is eager, has tenants.
int ThreadsFor(const PoolOptions& options) {
  return options.max_workers + (options.eager ? ExtraJobs(options) : 0);
}

// Having a worker is enough to know its offer.
absl::Status DoNothing(Worker&) { return absl::OkStatus(); }

}  // namespace

absl::StatusOr<std::unique_ptr<Pool>> Pool::Create(
    PoolOptions options, std::unique_ptr<Store> toolchains) {
  KILN_ASSIGN_OR_RETURN(std::vector<std::string> command,
                        WorkerCommand(options));
  if (options.max_workers <= 0) options.max_workers = AvailableCores();
  std::unique_ptr<Pool> pool(
      new Pool(std::move(options), std::move(command), std::move(toolchains)));
  KILN_RETURN_IF_ERROR(pool->workers_->Replenish());
  return pool;
}

Pool::Pool(PoolOptions options, std::vector<std::string> command,
           std::unique_ptr<Store> toolchains)
    : options_(std::move(options)),
      workers_(std::make_unique<Workers>(options_, std::move(command),
                                         std::move(toolchains))),
      queue_(options_.max_workers, ExtraJobs(options_)) {
  if (options_.eager) tried_ = workers_->CurrentInstallation();
  AllowThreads(ThreadsFor(options_));
}

Pool::~Pool() { AllowThreads(-ThreadsFor(options_)); }

Task<absl::StatusOr<Answer>> Pool::Run(const Work& work,
                                       const CallContext& context) {
  absl::StatusOr<Answer> answer;
  const auto arrival = Clock::now();
  Clock::duration waited{0};
  bool was_killed = false;
  const auto run = [&](Worker& worker) {
    waited = Clock::now() - arrival;
    answer = worker.Run(work, context);
    was_killed = worker.was_killed_by_others();
    MutexLock lock(mutex_);
    jobs_ += worker.died_idle() ? 0 : 1;
    return answer.status();
  };
  KILN_CO_RETURN_IF_ERROR(
      co_await WithWorker(work.owner, work.continues_request, context, run));
  if (was_killed)
    KILN_CO_RETURN_IF_ERROR(co_await Retry(work, context, *answer));
  answer->set_queued_microseconds(waited / std::chrono::microseconds(1));
  co_return answer;
}

// Briefly, since the killer may be an operator who wants a long job gone, or
// the kernel, which is out of memory because of it.
// Warm workers kill themselves one after the other if an offered header
// changes.
Task<absl::Status> Pool::Retry(const Work& work, const CallContext& context,
                               Answer& answer) {
  constexpr std::chrono::seconds kPatience(3);
  const auto end = Clock::now() + kPatience;
  bool was_killed = true;
  const auto run = [&](Worker& worker) {
    CallContext brief = context;
    brief.deadline = std::min(context.deadline, Clock::now() + kPatience);
    KILN_ASSIGN_OR_RETURN(Answer again, worker.Run(work, brief));
    was_killed = worker.was_killed_by_others();
    if (!worker.died_idle()) answer = std::move(again);
    return absl::OkStatus();
  };
  while (was_killed && Clock::now() < end) {
    const absl::Status status = co_await WithWorker(
        work.owner, /*continues_request=*/true, context, run);
    if (absl::IsUnavailable(status)) co_return status;
    if (!status.ok()) break;
  }
  co_return absl::OkStatus();
}

Task<absl::StatusOr<std::shared_ptr<const worker::v1::Offer>>> Pool::Targets(
    const CallContext& context) {
  if (auto offer = workers_->offer()) co_return offer;
  KILN_CO_RETURN_IF_ERROR(co_await WithWorker(
      std::nullopt, /*continues_request=*/false, context, DoNothing));
  co_return workers_->offer();
}

Task<absl::Status> Pool::TakeTurn(const CallContext& context,
                                  absl::FunctionRef<absl::Status()> job) {
  FairQueue::Job turn{context, /*continues_request=*/false};
  absl::Status status = co_await AwaitTurn(turn);
  if (!turn.has_started) co_return status;
  co_await ReadyToBlock();
  if (status.ok()) status = job();
  MutexLock lock(mutex_);
  ++jobs_;
  queue_.Finish(turn);
  StartJobs();
  co_return status;
}

absl::Status Pool::failure() const {
  MutexLock lock(mutex_);
  return failure_;
}

v1::WorkerStatus Pool::Status() const {
  v1::WorkerStatus status;
  workers_->Describe(status);
  MutexLock lock(mutex_);
  status.set_limit(options_.max_workers);
  status.set_busy(queue_.running());
  status.set_queued_jobs(queue_.waiting());
  status.set_jobs(jobs_);
  return status;
}

absl::Status Pool::Watch() {
  constexpr std::chrono::seconds kPatience(3), kLongestStart(10);
  const auto files = workers_->CurrentInstallation();
  MutexLock lock(mutex_);
  is_watched_ = true;
  if (!failure_.ok() || (trouble_.ok() && files == tried_)) return failure_;
  lock.Unlock();

  if (std::exchange(tried_, files) != files ||
      first_try_ == Clock::time_point())
    first_try_ = Clock::now();
  workers_->DropIdle();
  const absl::Status status = workers_->Use(
      std::nullopt, {.deadline = Clock::now() + kLongestStart}, DoNothing);

  lock.Lock();
  trouble_ = status.ok() ? status : absl::UnavailableError(status.message());
  if (trouble_.ok()) {
    first_try_ = {};
    StartJobs();
  } else if (Clock::now() - first_try_ >= kPatience && files->IsUnchanged()) {
    failure_ = trouble_;
    queue_.WakeAll();
  }
  return trouble_;
}

Task<absl::Status> Pool::WithWorker(
    const std::optional<std::string>& owner, bool continues_request,
    const CallContext& context, absl::FunctionRef<absl::Status(Worker&)> use) {
  constexpr int kMostAttempts = 3;
  for (int attempt = 1;; ++attempt) {
    FairQueue::Job job{context, continues_request || attempt > 1};
    absl::Status status = co_await AwaitTurn(job);
    if (!job.has_started) co_return status;
    co_await ReadyToBlock();
    if (status.ok()) status = workers_->Use(owner, context, use);

    MutexLock lock(mutex_);
    const bool is_trouble = absl::IsUnavailable(status);
    if (is_trouble && is_watched_) trouble_ = status;
    queue_.Finish(job);
    StartJobs();
    if (!is_trouble || attempt == kMostAttempts) co_return status;
  }
}

Task<absl::Status> Pool::AwaitTurn(FairQueue::Job& job) {
  MutexLock lock(mutex_);
  if (!failure_.ok()) co_return failure_;
  queue_.Add(job);
  StartJobs();
  lock.Unlock();
  co_await job.turn.Await(job.caller.stop);
  lock.Lock();
  if (!job.has_started) queue_.Remove(job);
  co_return failure_.ok() ? job.caller.Check() : failure_;
}

void Pool::StartJobs() {
  while (trouble_.ok() && failure_.ok() && queue_.StartNext() != nullptr) {
  }
}

}  // namespace kiln
