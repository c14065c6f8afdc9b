#include "services/pool/pool.h"

#include <algorithm>
#include <utility>

#include "services/base/parallel.h"
#include "services/pool/process.h"
#include "services/pool/worker.h"

namespace kiln {

absl::StatusOr<std::unique_ptr<Pool>> Pool::Create(PoolOptions options) {
  absl::StatusOr<std::vector<std::string>> command = WorkerCommand(options);
  if (!command.ok()) return command.status();
  if (options.max_workers <= 0) options.max_workers = AvailableCores();
  std::unique_ptr<Pool> pool(new Pool(std::move(options), *std::move(command)));
  for (auto slot = pool->free_.rbegin(); slot != pool->free_.rend(); ++slot) {
    if (absl::Status status = pool->Start(*slot); !status.ok()) return status;
    if (!pool->options_.eager) break;
  }
  return pool;
}

Pool::Pool(PoolOptions options, std::vector<std::string> command)
    : options_(std::move(options)),
      command_(std::move(command)),
      free_(options_.max_workers) {}

Pool::~Pool() = default;

absl::StatusOr<v1::CompileResult> Pool::Compile(
    const v1::CompileRequest& request, absl::string_view architecture,
    const CallContext& context) {
  absl::StatusOr<v1::CompileResult> result;
  absl::Status status = WithWorker(context, [&](Worker& worker) {
    result = worker.Compile(request, architecture, context);
    return result.status();
  });
  if (!status.ok()) return status;
  return result;
}

absl::StatusOr<std::shared_ptr<const v1::ListTargetsResponse>> Pool::Targets(
    const CallContext& context) {
  std::unique_lock lock(mutex_);
  if (targets_ == nullptr) {
    lock.unlock();
    absl::Status status = WithWorker(
        context, [&](Worker& worker) { return worker.AwaitHello(context); });
    if (!status.ok()) return status;
    lock.lock();
  }
  return targets_;
}

absl::StatusOr<v1::ListBuiltinsResponse> Pool::ListBuiltins(
    const v1::ListBuiltinsRequest& request, const CallContext& context) {
  absl::StatusOr<v1::ListBuiltinsResponse> list;
  absl::Status status = WithWorker(context, [&](Worker& worker) {
    list = worker.ListBuiltins(request, context);
    return list.status();
  });
  if (!status.ok()) return status;
  return list;
}

absl::Status Pool::WithWorker(const CallContext& context,
                              absl::FunctionRef<absl::Status(Worker&)> use) {
  absl::StatusOr<Slot> acquired = Acquire(context);
  if (!acquired.ok()) return acquired.status();
  Slot slot = *std::move(acquired);

  // Asking first whether a worker is alive would leave a gap in which it can
  // die.
  absl::Status status;
  if (slot != nullptr) status = use(*slot);
  if (slot == nullptr || slot->died_idle()) {
    status = Start(slot);
    if (status.ok()) status = use(*slot);
  }
  if (slot != nullptr) {
    const absl::Status adopted = AdoptTargets(*slot);
    status.Update(adopted);
    if (!adopted.ok() || !slot->reusable()) slot.reset();
  }
  // If this start fails, the next job tries again and reports it.
  if (slot == nullptr && options_.eager) Start(slot).IgnoreError();
  Release(std::move(slot));
  return status;
}

absl::StatusOr<Pool::Slot> Pool::Acquire(const CallContext& context) {
  absl::Status status = context.Check();
  std::condition_variable turn;
  std::unique_lock lock(mutex_);
  const auto place = queue_.insert(queue_.end(), &turn);
  while (status.ok() && (place != queue_.begin() || free_.empty())) {
    turn.wait_for(lock, CallContext::kCheckInterval);
    lock.unlock();
    status = context.Check();
    lock.lock();
  }
  queue_.erase(place);
  Slot slot;
  if (status.ok()) {
    slot = std::move(free_.back());
    free_.pop_back();
  }
  if (!queue_.empty() && !free_.empty()) queue_.front()->notify_one();
  if (!status.ok()) return status;
  return slot;
}

void Pool::Release(Slot slot) {
  const auto warmth = [](const Slot& slot) {
    return slot == nullptr ? 0 : slot->targets() == nullptr ? 1 : 2;
  };
  std::lock_guard lock(mutex_);
  const auto place = std::ranges::upper_bound(free_, warmth(slot), {}, warmth);
  free_.insert(place, std::move(slot));
  if (!queue_.empty()) queue_.front()->notify_one();
}

absl::Status Pool::Start(Slot& slot) const {
  slot.reset();
  absl::StatusOr<std::unique_ptr<Process>> process = Process::Spawn(command_);
  if (!process.ok()) return process.status();
  slot = std::make_unique<Worker>(*std::move(process), options_);
  return absl::OkStatus();
}

absl::Status Pool::AdoptTargets(const Worker& worker) {
  if (worker.targets() == nullptr) return absl::OkStatus();
  std::lock_guard lock(mutex_);
  if (targets_ == nullptr) targets_ = worker.targets();
  if (targets_->toolchain().fingerprint() ==
      worker.targets()->toolchain().fingerprint()) {
    return absl::OkStatus();
  }
  return absl::UnavailableError(
      "the toolchain on disk has changed since Kiln started: restart it");
}

}  // namespace kiln
