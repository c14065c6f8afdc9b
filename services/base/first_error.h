#ifndef KILN_SERVICES_BASE_FIRST_ERROR_H_
#define KILN_SERVICES_BASE_FIRST_ERROR_H_

#include <stop_token>

#include "absl/status/status.h"
#include "services/base/call_context.h"
#include "services/base/mutex.h"

namespace kiln {

// For pieces of work that fail together. Thread-safe.
class FirstError {
 public:
  explicit FirstError(const CallContext& outer)
      : context_(outer), on_stop_(outer.stop, Stop{stop_}) {
    context_.stop = stop_.get_token();
  }

  // The outer one, which also stops at the first error.
  const CallContext& context() const { return context_; }

  void Update(const absl::Status& status) {
    if (status.ok()) return;
    MutexLock lock(mutex_);
    status_.Update(status);
    lock.Unlock();
    stop_.request_stop();
  }

  absl::Status Get() const {
    MutexLock lock(mutex_);
    return status_;
  }

 private:
  struct Stop {
    void operator()() const { source.request_stop(); }
    std::stop_source& source;
  };

  CallContext context_;
  std::stop_source stop_;
  const std::stop_callback<Stop> on_stop_;
  mutable Mutex mutex_;
  absl::Status status_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace kiln

#endif  // KILN_SERVICES_BASE_FIRST_ERROR_H_
