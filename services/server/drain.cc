#include "services/server/drain.h"

#include "services/base/call_context.h"

namespace kiln {

bool Drain::Enter() {
  MutexLock lock(mutex_);
  if (!has_begun_) ++requests_;
  return !has_begun_;
}

void Drain::Leave() {
  MutexLock lock(mutex_);
  if (--requests_ == 0 && has_begun_) changed_.notify_all();
}

void Drain::Run(const std::function<bool()>& is_impatient) {
  MutexLock lock(mutex_);
  has_begun_ = true;
  for (bool gives_up = false; requests_ != 0 && !gives_up;) {
    lock.Unlock();
    gives_up = is_impatient();
    lock.Lock();
    if (requests_ != 0 && !gives_up)
      changed_.wait_for(mutex_, CallContext::kCheckInterval);
  }
  is_over_ = true;
}

}  // namespace kiln
