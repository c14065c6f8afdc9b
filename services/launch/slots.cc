#include "services/launch/slots.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/stat.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <tuple>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/status_macros.h"

namespace kiln::launch {

Jobserver Jobserver::Of(const std::string& make_flags) {
  absl::string_view address;
  for (absl::string_view word : absl::StrSplit(make_flags, ' ')) {
    if (absl::ConsumePrefix(&word, "--jobserver-auth=") ||
        absl::ConsumePrefix(&word, "--jobserver-fds="))
      address = word;
  }
  if (address.empty()) return {};
  // Opened anew, so that not waiting for a token affects no other process.
  const std::string path =
      absl::ConsumePrefix(&address, "fifo:")
          ? std::string(address)
          : absl::StrCat("/proc/self/fd/",
                         address.substr(0, address.find(',')));
  struct stat file = {};
  const bool is_pipe = stat(path.c_str(), &file) == 0 && S_ISFIFO(file.st_mode);
  return {
      .exists = true,
      .pipe = UniqueFd(
          is_pipe ? open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC) : -1)};
}

Slots::Slots(int cores, Leases* leases, Jobserver jobserver)
    : cores_(cores), leases_(leases), jobserver_(std::move(jobserver)) {
  // The folder of the leases may be shared between machines.
  std::string machine, container;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> machine;
  std::ifstream("/proc/sys/kernel/hostname") >> container;
  cpu_set_t allowed = {};
  sched_getaffinity(0, sizeof allowed, &allowed);
  for (int core = 0; core < CPU_SETSIZE && std::ssize(keys_) < cores; ++core) {
    if (CPU_ISSET(core, &allowed))
      keys_.push_back(
          HashOf(absl::StrCat("core ", core, " ", machine, " ", container)));
  }
  for (size_t i = 0, count = keys_.size(); i < count; ++i)
    keys_.push_back(HashOf(BytesOf(keys_[i])));
}

absl::StatusOr<Slots::Ticket> Slots::Take(const CallContext& context,
                                          bool is_preprocessor) {
  constexpr std::chrono::milliseconds kNap(10);
  MutexLock lock(mutex_);
  while (true) {
    KILN_RETURN_IF_ERROR(context.Check());
    if (Ticket ticket = TryTake(is_preprocessor ? cores_ + cores_ / 2 : cores_))
      return ticket;
    has_ended_.wait_for(mutex_, kNap);
  }
}

Slots::Ticket Slots::TryTake(int most) {
  if (running_ >= most) return nullptr;
  Leases::Claim claim;
  for (size_t i = 0;
       leases_ != nullptr && i < std::min<size_t>(most, keys_.size()); ++i) {
    claim = leases_->TryClaim(keys_[i]);
    if (claim.rival == 0) break;
  }
  if (claim.rival != 0) return nullptr;
  if (running_ > 0 && jobserver_.exists) {
    char token = 0;
    if (read(jobserver_.pipe.get(), &token, 1) != 1) return nullptr;
    tokens_.push_back(token);
  }
  ++running_;
  return {this, [lease = claim.lease.release()](Slots* slots) {
            delete lease;
            slots->Give();
          }};
}

void Slots::Give() {
  MutexLock lock(mutex_);
  --running_;
  if (!tokens_.empty()) {
    std::ignore = write(jobserver_.pipe.get(), &tokens_.back(), 1);
    tokens_.pop_back();
  }
  has_ended_.notify_all();
}

}  // namespace kiln::launch
