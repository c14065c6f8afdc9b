#ifndef KILN_SERVICES_LAUNCH_INTERRUPTION_H_
#define KILN_SERVICES_LAUNCH_INTERRUPTION_H_

#include <signal.h>

#include <atomic>
#include <stop_token>
#include <thread>

namespace kiln::launch {

// Turns a signal that would end the process into a request to stop, so that
// children and temporary files can go first. It has to be made before any other
// thread. Its destructor delivers the signal.
class Interruption {
 public:
  Interruption();
  ~Interruption();

  std::stop_token token() const { return stop_.get_token(); }

 private:
  sigset_t signals_, old_mask_;
  std::stop_source stop_;
  std::atomic<bool> is_ending_ = false;
  int received_ = 0;
  std::thread waiter_;
};

}  // namespace kiln::launch

#endif  // KILN_SERVICES_LAUNCH_INTERRUPTION_H_
