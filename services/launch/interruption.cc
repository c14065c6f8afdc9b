#include "services/launch/interruption.h"

namespace kiln::launch {

Interruption::Interruption() {
  // The destructor ends the wait with it. By default it does nothing.
  sigemptyset(&signals_);
  sigaddset(&signals_, SIGURG);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action = {};
    sigaction(number, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&signals_, number);
  }
  pthread_sigmask(SIG_BLOCK, &signals_, &old_mask_);
  waiter_ = std::thread([this] {
    for (int number = 0; !is_ending_ && sigwait(&signals_, &number) == 0;) {
      if (number == SIGURG) continue;
      received_ = number;
      stop_.request_stop();
    }
  });
}

Interruption::~Interruption() {
  is_ending_ = true;
  pthread_kill(waiter_.native_handle(), SIGURG);
  waiter_.join();
  pthread_sigmask(SIG_SETMASK, &old_mask_, nullptr);
  if (received_ != 0) raise(received_);
}

}  // namespace kiln::launch
