#include "services/async/threads.h"

#include <condition_variable>
#include <deque>
#include <map>
#include <system_error>
#include <thread>

#include "services/base/mutex.h"

namespace kiln {
namespace {

using Clock = std::chrono::steady_clock;

thread_local bool may_block = true;

class Threads {
 public:
  // Never destroyed, since its threads never end.
  static Threads& Get() {
    static Threads& threads = *new Threads;
    return threads;
  }

  void Allow(int count) {
    MutexLock lock(mutex_);
    limit_ += count;
  }

  void Add(std::coroutine_handle<> task, Clock::duration delay) {
    MutexLock lock(mutex_);
    if (delay <= Clock::duration::zero()) {
      ready_.push_back(task);
    } else {
      asleep_.emplace(Clock::now() + delay, task);
    }
    FindThread();
  }

 private:
  // Besides one for each task that is ready, one has to watch the clock.
  void FindThread() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    const size_t wanted = ready_.size() + (asleep_.empty() ? 0 : 1);
    if (wanted == 0) return;
    changed_.notify_one();
    if (wanted <= idle_ || count_ >= limit_) return;
    try {
      std::thread([this] { Serve(); }).detach();
      ++count_;
      ++idle_;
    } catch (const std::system_error&) {
      // At the system's limit, those that there are have to do.
      if (count_ == 0) throw;
    }
  }

  [[noreturn]] void Serve() {
    MutexLock lock(mutex_);
    while (true) {
      while (!asleep_.empty() && asleep_.begin()->first <= Clock::now())
        ready_.push_back(asleep_.extract(asleep_.begin()).mapped());
      if (!ready_.empty()) {
        const std::coroutine_handle<> task = ready_.front();
        ready_.pop_front();
        --idle_;
        FindThread();
        lock.Unlock();
        task.resume();
        lock.Lock();
        ++idle_;
      } else if (asleep_.empty()) {
        changed_.wait(mutex_);
      } else {
        // A copy, since another thread may take that task meanwhile.
        const Clock::time_point next = asleep_.begin()->first;
        changed_.wait_until(mutex_, next);
      }
    }
  }

  Mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<std::coroutine_handle<>> ready_ ABSL_GUARDED_BY(mutex_);
  std::multimap<Clock::time_point, std::coroutine_handle<>> asleep_
      ABSL_GUARDED_BY(mutex_);
  int limit_ ABSL_GUARDED_BY(mutex_) = 1;
  int count_ ABSL_GUARDED_BY(mutex_) = 0;
  size_t idle_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace

void AllowThreads(int count) { Threads::Get().Allow(count); }

void Resume(std::coroutine_handle<> task, Clock::duration delay) {
  Threads::Get().Add(task, delay);
}

void ForbidBlockingOnThisThread() { may_block = false; }

// Not inline: a coroutine could keep the address of another thread's variable.
bool ReadyToBlock::await_ready() const { return may_block; }

}  // namespace kiln
