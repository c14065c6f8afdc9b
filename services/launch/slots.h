#ifndef KILN_SERVICES_LAUNCH_SLOTS_H_
#define KILN_SERVICES_LAUNCH_SLOTS_H_

#include <condition_variable>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "services/base/call_context.h"
#include "services/base/mutex.h"
#include "services/base/unique_fd.h"
#include "services/cache/leases.h"

namespace kiln::launch {

// The jobserver of GNU Make, or of a program that speaks its protocol.
struct Jobserver {
  // Call it before the process opens any file, which might get the number of a
  // pipe that Make has closed.
  static Jobserver Of(const std::string& make_flags);

  bool exists = false;

  // Invalid if Make keeps it from this process, which then gets no tokens.
  UniqueFd pipe;
};

// Bounds the steps that run on this machine: one for each core among all
// processes that share `leases`, and in this process one, and one more for each
// token of a jobserver. Thread-safe.
class Slots {
 public:
  // Holds a slot for as long as it lives.
  using Ticket = std::shared_ptr<void>;

  // `leases` outlives this, or is null.
  Slots(int cores, Leases* leases, Jobserver jobserver);

  // Fails only as the context does. Preprocessors are brief and small, and half
  // as many again may run, so that the last of a call does not run alone.
  absl::StatusOr<Ticket> Take(const CallContext& context,
                              bool is_preprocessor = false);

 private:
  Ticket TryTake(int most) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Give() ABSL_LOCKS_EXCLUDED(mutex_);

  const int cores_;
  Leases* const leases_;
  const Jobserver jobserver_;
  // Of the leases for the cores that this process may use, and for as many
  // more.
  KeyList keys_;

  Mutex mutex_;
  std::condition_variable_any has_ended_;
  int running_ ABSL_GUARDED_BY(mutex_) = 0;
  std::string tokens_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace kiln::launch

#endif  // KILN_SERVICES_LAUNCH_SLOTS_H_
