#ifndef KILN_SERVICES_POOL_WORKERS_H_
#define KILN_SERVICES_POOL_WORKERS_H_

#include <list>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "services/base/mutex.h"
#include "services/cache/store.h"
#include "services/pool/installation.h"
#include "services/pool/pool_options.h"
#include "services/pool/worker.h"

namespace kiln {

// A pool's processes, which all have the toolchain of the first. One that has
// run an owner's job runs no other owner's, since a module might have taken it
// over. Some more are kept warm than can run at once, for the other owners.
//
// Thread-safe. Calls block.
class Workers {
 public:
  // `options` must outlive this. `toolchains` is as for Pool::Create.
  Workers(const PoolOptions& options, std::vector<std::string> command,
          std::unique_ptr<Store> toolchains);

  // Starts those that an eager pool lacks, and does not wait for them.
  absl::Status Replenish();

  // Calls `use` with a worker for `owner`. It does so again with a new one, if
  // that had died idle or if the files on disk have changed since its start.
  // UNAVAILABLE if no worker of this toolchain can be had.
  absl::Status Use(const std::optional<std::string>& owner,
                   const CallContext& context,
                   absl::FunctionRef<absl::Status(Worker&)> use);

  // The files as they are now. It is the same object until they change.
  std::shared_ptr<const Installation> CurrentInstallation();

  // Ends the idle ones, so that the next Use shows whether one can start.
  void DropIdle();

  // Null until a worker has said it, or `toolchains` remembers it.
  std::shared_ptr<const worker::v1::Offer> offer() const;

  // Sets the restarts, and what the sandbox lacks.
  void Describe(v1::WorkerStatus& status) const;

 private:
  absl::StatusOr<std::unique_ptr<Worker>> Start() ABSL_LOCKS_EXCLUDED(mutex_);
  // Null if none is idle.
  std::unique_ptr<Worker> Take(const std::optional<std::string>& owner)
      ABSL_LOCKS_EXCLUDED(mutex_);
  void Keep(std::unique_ptr<Worker> worker) ABSL_LOCKS_EXCLUDED(mutex_);
  void Retire(std::unique_ptr<Worker>& worker) ABSL_LOCKS_EXCLUDED(mutex_);

  // Keeps the first worker's offer, and refuses a later worker whose offer
  // differs. Notes what its sandbox lacks.
  absl::Status Adopt(const Worker& worker) ABSL_LOCKS_EXCLUDED(mutex_);

  const PoolOptions& options_;
  const std::vector<std::string> command_;
  const std::unique_ptr<Store> toolchains_;

  mutable Mutex mutex_;
  std::shared_ptr<const Installation> installation_ ABSL_GUARDED_BY(mutex_);
  // The most recently used, whose pages and caches are warm, comes first.
  std::list<std::unique_ptr<Worker>> idle_ ABSL_GUARDED_BY(mutex_);
  // Calls of Use in progress, and workers that Replenish is starting.
  int in_use_ ABSL_GUARDED_BY(mutex_) = 0;
  bool has_tenants_ ABSL_GUARDED_BY(mutex_) = false;
  std::shared_ptr<const worker::v1::Offer> offer_ ABSL_GUARDED_BY(mutex_);
  std::set<std::string> missing_sandbox_ ABSL_GUARDED_BY(mutex_);
  uint64_t restarts_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace kiln

#endif  // KILN_SERVICES_POOL_WORKERS_H_
