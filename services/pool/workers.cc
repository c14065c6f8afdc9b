#include "services/pool/workers.h"

#include <algorithm>
#include <utility>

#include "core/status_macros.h"
#include "services/pool/process.h"

namespace kiln {
namespace {

bool IsUnused(const std::unique_ptr<Worker>& worker) {
  return !worker->owner();
}

}  // namespace

Workers::Workers(const PoolOptions& options, std::vector<std::string> command,
                 std::unique_ptr<Store> toolchains)
    : options_(options),
      command_(std::move(command)),
      toolchains_(std::move(toolchains)),
      installation_(std::make_shared<const Installation>(command_)) {
  if (toolchains_ == nullptr) return;
  const Store::Value known = toolchains_->Get(installation_->Hash());
  auto offer = std::make_shared<worker::v1::Offer>();
  if (known != nullptr && offer->ParseFromString(*known))
    offer_ = std::move(offer);
}

absl::Status Workers::Replenish() {
  while (options_.eager) {
    MutexLock lock(mutex_);
    // A tenant that has no worker should not have to wait for one to start.
    if (std::ssize(idle_) + in_use_ >= options_.max_workers &&
        (!has_tenants_ || std::ranges::any_of(idle_, IsUnused)))
      break;
    ++in_use_;
    lock.Unlock();
    absl::StatusOr<std::unique_ptr<Worker>> worker = Start();
    Keep(worker.ok() ? std::move(*worker) : nullptr);
    KILN_RETURN_IF_ERROR(worker.status());
  }
  return absl::OkStatus();
}

absl::Status Workers::Use(const std::optional<std::string>& owner,
                          const CallContext& context,
                          absl::FunctionRef<absl::Status(Worker&)> use) {
  // Asking first whether it is alive would leave a gap in which it can die.
  std::unique_ptr<Worker> worker = Take(owner);
  const auto attempt = [&]() -> absl::Status {
    if (worker == nullptr) {
      KILN_ASSIGN_OR_RETURN(worker, Start());
    }
    const auto check_files = [&] {
      return worker->installation()->IsUnchanged()
                 ? absl::OkStatus()
                 : absl::UnavailableError(
                       "the toolchain on disk is being changed");
    };
    if (worker->offer() == nullptr) {
      KILN_RETURN_IF_ERROR(worker->AwaitHello(context));
      KILN_RETURN_IF_ERROR(check_files());
      KILN_RETURN_IF_ERROR(Adopt(*worker));
    }
    KILN_RETURN_IF_ERROR(use(*worker));
    // A worker reads some files only when a job needs them.
    return check_files();
  };
  const bool was_warm = worker != nullptr;
  absl::Status status = attempt();
  if (was_warm && (worker->died_idle() || absl::IsUnavailable(status))) {
    Retire(worker);
    status = attempt();
  }
  const bool cannot_serve = absl::IsUnavailable(status);
  if (worker != nullptr && (cannot_serve || !worker->reusable()))
    Retire(worker);
  Keep(std::move(worker));
  // If this fails, the next job tries again and reports it.
  if (!cannot_serve) Replenish().IgnoreError();
  return status;
}

std::shared_ptr<const Installation> Workers::CurrentInstallation() {
  MutexLock lock(mutex_);
  std::shared_ptr<const Installation> known = installation_;
  lock.Unlock();
  if (known->IsUnchanged()) return known;
  known = std::make_shared<const Installation>(command_);
  lock.Lock();
  return installation_ = known;
}

void Workers::DropIdle() {
  MutexLock lock(mutex_);
  const auto dropped = std::exchange(idle_, {});
  lock.Unlock();
}

std::shared_ptr<const worker::v1::Offer> Workers::offer() const {
  MutexLock lock(mutex_);
  return offer_;
}

void Workers::Describe(v1::WorkerStatus& status) const {
  MutexLock lock(mutex_);
  status.set_restarts(restarts_);
  status.mutable_missing_sandbox()->Assign(missing_sandbox_.begin(),
                                           missing_sandbox_.end());
}

absl::StatusOr<std::unique_ptr<Worker>> Workers::Start() {
  std::shared_ptr<const Installation> installation = CurrentInstallation();
  KILN_ASSIGN_OR_RETURN(std::unique_ptr<Process> process,
                        Process::Spawn(command_));
  return std::make_unique<Worker>(std::move(process), options_,
                                  std::move(installation));
}

std::unique_ptr<Worker> Workers::Take(const std::optional<std::string>& owner) {
  MutexLock lock(mutex_);
  ++in_use_;
  has_tenants_ |= !owner.value_or("").empty();
  auto found = std::ranges::find(idle_, owner, &Worker::owner);
  if (found == idle_.end()) found = std::ranges::find_if(idle_, IsUnused);
  if (found == idle_.end()) return nullptr;
  std::unique_ptr<Worker> worker = std::move(*found);
  idle_.erase(found);
  return worker;
}

// Ends a Use, or a start. `worker` may be null.
void Workers::Keep(std::unique_ptr<Worker> worker) {
  constexpr int kMostForOthers = 4;
  MutexLock lock(mutex_);
  --in_use_;
  if (worker == nullptr) return;
  const bool has_answered = worker->offer() != nullptr;
  idle_.insert(has_answered ? idle_.begin() : idle_.end(), std::move(worker));
  if (std::ssize(idle_) + in_use_ <= 2 * options_.max_workers + kMostForOthers)
    return;
  const auto coldest = std::find_if_not(idle_.rbegin(), idle_.rend(), IsUnused);
  if (coldest == idle_.rend()) return;
  // Ended only after the lock is released.
  worker = std::move(*coldest);
  idle_.remove(nullptr);
}

void Workers::Retire(std::unique_ptr<Worker>& worker) {
  worker.reset();
  MutexLock lock(mutex_);
  ++restarts_;
}

absl::Status Workers::Adopt(const Worker& worker) {
  const auto fingerprint = [](const worker::v1::Offer& offer) {
    return offer.listing().toolchain().fingerprint();
  };
  MutexLock lock(mutex_);
  missing_sandbox_.insert(worker.missing_sandbox().begin(),
                          worker.missing_sandbox().end());
  if (offer_ != nullptr && fingerprint(*offer_) == fingerprint(*worker.offer()))
    return absl::OkStatus();
  // This also replaces a record that has proved wrong, which would else fail
  // every later command.
  if (toolchains_ != nullptr) {
    toolchains_->Put(worker.installation()->Hash(),
                     std::make_shared<const std::string>(
                         worker.offer()->SerializeAsString()));
  }
  if (offer_ == nullptr) {
    offer_ = worker.offer();
    return absl::OkStatus();
  }
  return absl::UnavailableError(
      "the toolchain on disk has changed since Kiln started");
}

}  // namespace kiln
