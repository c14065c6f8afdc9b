#include "services/frontend/lookups.h"

#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstddef>
#include <cstring>
#include <optional>

namespace kiln {
namespace {

constexpr int kNone = -1;

struct Call {
  uint32_t number;
  // Which arguments these are. If there is a folder, it comes first.
  int path;
  int open_flags = kNone;
  int stat_flags = kNone;
  Lookup kind = Lookup::kLook;
};

// Those with no path cannot be followed.
constexpr Call kCalls[] = {
    {SYS_openat, 1, 2},
    {SYS_newfstatat, 1, kNone, 3},
    {SYS_access, 0},
    {SYS_open, 0, 1},
    {SYS_stat, 0},
    {SYS_lstat, 0},
    {SYS_statx, 1, kNone, 2},
    {SYS_faccessat, 1},
    {SYS_faccessat2, 1},
    {SYS_execve, 0, kNone, kNone, Lookup::kRead},
    {SYS_creat, 0, kNone, kNone, Lookup::kWrite},
    {SYS_execveat, kNone},
    {SYS_openat2, kNone},
    {SYS_chdir, kNone},
    {SYS_fchdir, kNone},
};

// libseccomp would have to be loaded by every command, and allocates.
constexpr auto MakeFilter() {
  std::array<sock_filter, 6 * std::size(kCalls)> filter = {};
  size_t size = 0;
  const auto add = [&](uint16_t code, uint32_t value, uint8_t if_true = 0,
                       uint8_t if_false = 0) {
    filter[size++] = {code, if_true, if_false, value};
  };
  constexpr uint16_t kLoad = BPF_LD | BPF_W | BPF_ABS,
                     kEquals = BPF_JMP | BPF_JEQ;
  add(kLoad, offsetof(seccomp_data, arch));
  add(kEquals, AUDIT_ARCH_X86_64, 1);
  add(BPF_RET, SECCOMP_RET_USER_NOTIF);
  add(kLoad, offsetof(seccomp_data, nr));
  for (const Call& call : kCalls) {
    add(kEquals, call.number, 0, call.stat_flags == kNone ? 1 : 4);
    if (call.stat_flags != kNone) {
      // That asks about a file which is open already.
      add(kLoad,
          offsetof(seccomp_data, args) + sizeof(uint64_t) * call.stat_flags);
      add(BPF_JMP | BPF_JSET, AT_EMPTY_PATH, 0, 1);
      add(BPF_RET, SECCOMP_RET_ALLOW);
    }
    add(BPF_RET, SECCOMP_RET_USER_NOTIF);
  }
  while (size < filter.size()) add(BPF_RET, SECCOMP_RET_ALLOW);
  return filter;
}

std::optional<std::string> ReadPath(pid_t process, uint64_t address) {
  constexpr uint64_t kPage = 4096, kUsualPath = 256;
  std::string path;
  while (path.size() < PATH_MAX) {
    std::array<char, kUsualPath> text;
    // The next page may not be there.
    const size_t size = std::min(kUsualPath, kPage - address % kPage);
    const iovec local = {text.data(), size};
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const iovec remote = {reinterpret_cast<void*>(address), size};
    if (process_vm_readv(process, &local, 1, &remote, 1, 0) <= 0) break;
    const size_t length = strnlen(text.data(), size);
    path.append(text.data(), length);
    if (length < size) return path;
    address += size;
  }
  return std::nullopt;
}

void Report(const seccomp_notif& notice, LookupObserver& observer) {
  const auto& arguments = notice.data.args;
  const Call* call = std::ranges::find(kCalls, notice.data.nr, &Call::number);
  if (notice.data.arch != AUDIT_ARCH_X86_64 || call->path == kNone)
    return observer.LoseTrack();
  const std::optional<std::string> path =
      ReadPath(static_cast<pid_t>(notice.pid), arguments[call->path]);
  if (!path) return observer.LoseTrack();
  if (call->path == 1 && !path->starts_with("/") &&
      static_cast<int>(arguments[0]) != AT_FDCWD)
    return observer.LoseTrack();
  if (call->open_flags == kNone) return observer.Note(*path, call->kind);
  const uint64_t flags = arguments[call->open_flags];
  observer.Note(*path, (flags & O_ACCMODE) != O_RDONLY ? Lookup::kWrite
                       : (flags & O_DIRECTORY) != 0    ? Lookup::kList
                                                       : Lookup::kRead);
}

}  // namespace

int InterceptLookups() {
  static constexpr auto kFilter = MakeFilter();
  const sock_fprog program = {kFilter.size(),
                              const_cast<sock_filter*>(kFilter.data())};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0) return -1;
  // The second flag does nothing here. Linux has it from 5.7, and so can let a
  // call go on. The third keeps the compiler from being slowed as a sandbox is.
  const int listener = static_cast<int>(syscall(
      SYS_seccomp, SECCOMP_SET_MODE_FILTER,
      SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_TSYNC_ESRCH |
          SECCOMP_FILTER_FLAG_SPEC_ALLOW,
      &program));
  // From Linux 6.6, SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP keeps both on one core.
  if (listener >= 0) ioctl(listener, SECCOMP_IOW(4, uint64_t), 1);
  return listener;
}

void ServeLookup(int listener, LookupObserver& observer) {
  seccomp_notif notice = {};
  // This fails if a signal has ended the call, which is then made again.
  if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &notice) != 0) return;
  Report(notice, observer);
  seccomp_notif_resp response = {.id = notice.id,
                                 .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
  ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
}

}  // namespace kiln
