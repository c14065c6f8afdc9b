#ifndef KILN_SERVICES_COORDINATOR_ADMISSION_H_
#define KILN_SERVICES_COORDINATOR_ADMISSION_H_

#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "services/async/notice.h"
#include "services/async/task.h"
#include "services/base/call_context.h"
#include "services/base/mutex.h"

namespace kiln {

// Bounds the requests that have missed the cache and have no result yet, and
// their bytes. The last quarter of each limit is kept for clients that hold
// little, and the last eighth for such tenants, so that nobody can shut the
// others out.
//
// Thread-safe.
class Admission {
 public:
  // Holds a place, or room, for as long as it lives.
  using Ticket = std::shared_ptr<void>;

  // What a waiting request takes besides its own bytes: its call, and its
  // tasks.
  static constexpr uint64_t kBytesOfCall = 48 << 10;

  // `workers` requests run, and `max_queued` more may wait.
  Admission(uint64_t workers, uint64_t max_queued, uint64_t max_bytes)
      : workers_(workers), max_queued_(max_queued), max_bytes_(max_bytes) {}

  // RESOURCE_EXHAUSTED, with a retry hint. An idle server refuses nothing.
  absl::StatusOr<Ticket> Admit(const CallContext& caller, uint64_t bytes);

  // Room for the parts that an admitted request has been cut into, which is
  // never refused. If it has to wait for that, it first calls `drop_parts`. A
  // tenant that holds no parts does not wait.
  Task<absl::StatusOr<Ticket>> ReserveForParts(
      const CallContext& caller, uint64_t bytes,
      absl::FunctionRef<void()> drop_parts);

  bool IsIdle() {
    MutexLock lock(mutex_);
    return total_.requests == 0;
  }

 private:
  using Client = std::pair<std::string, std::string>;
  struct Load {
    uint64_t requests = 0;
    uint64_t bytes = 0;
  };
  struct Reservation {
    uint64_t bytes;
    // How much of that lies beyond the limit.
    uint64_t overdraft = 0;
    bool is_granted = false;
    Notice granted;
  };
  struct Tenant {
    Load load;
    int plans = 0;
    std::list<Reservation*> waiting;
  };

  void Leave(const Client& client, uint64_t bytes);
  void FreeParts(const std::string& tenant, uint64_t counted,
                 uint64_t overdraft);
  void Grant() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const uint64_t workers_;
  const uint64_t max_queued_;
  const uint64_t max_bytes_;

  Mutex mutex_;
  Load total_ ABSL_GUARDED_BY(mutex_);
  // Bytes of parts that are not in that, since they would fill what is kept for
  // others.
  uint64_t overdraft_ ABSL_GUARDED_BY(mutex_) = 0;
  absl::flat_hash_map<Client, Load> clients_ ABSL_GUARDED_BY(mutex_);
  // As few as the operator has admitted.
  std::map<std::string, Tenant> tenants_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace kiln

#endif  // KILN_SERVICES_COORDINATOR_ADMISSION_H_
