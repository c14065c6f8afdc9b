#ifndef KILN_SERVICES_SERVER_DRAIN_H_
#define KILN_SERVICES_SERVER_DRAIN_H_

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>

namespace kiln {

// Lets a server that is to stop finish its requests first. Thread-safe.
class Drain {
 public:
  // False, once the drain has begun. Else Leave has to follow.
  bool Enter();
  void Leave();

  // Whether requests have to give up.
  bool is_over() const { return is_over_; }

  // Waits until all requests have been answered, or else until `is_impatient`,
  // which is polled, and then tells them to give up.
  void Run(const std::function<bool()>& is_impatient);

 private:
  std::atomic<bool> is_over_ = false;
  std::mutex mutex_;  // Guards what follows.
  std::condition_variable changed_;
  bool has_begun_ = false;
  int requests_ = 0;
};

}  // namespace kiln

#endif  // KILN_SERVICES_SERVER_DRAIN_H_
