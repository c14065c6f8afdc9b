#include "services/frontend/child.h"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "absl/strings/str_cat.h"
#include "services/base/io.h"
#include "services/base/text.h"
#include "services/base/unique_fd.h"

namespace kiln {
namespace {

// Above the numbers that it gets in the child.
UniqueFd MemoryFile() {
  const UniqueFd file(memfd_create("child", MFD_CLOEXEC));
  return UniqueFd(file.get() < 0 ? -1 : fcntl(file.get(), F_DUPFD_CLOEXEC, 3));
}

std::string ContentOf(const UniqueFd& file) {
  std::string content(std::max<off_t>(lseek(file.get(), 0, SEEK_END), 0), '\0');
  content.resize(std::max<ssize_t>(
      pread(file.get(), content.data(), content.size(), 0), 0));
  return content;
}

struct Launch {
  std::vector<char*> arguments;
  // They become the descriptors 0 to 2.
  std::array<UniqueFd, 3> files = {MemoryFile(), MemoryFile(), MemoryFile()};
  pid_t parent = getpid();
  int error = 0;
};

// Runs in the parent's memory, while the parent waits.
int Execute(void* argument) {
  Launch& launch = *static_cast<Launch*>(argument);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  bool is_ready = getppid() == launch.parent;
  int number = 0;
  for (const UniqueFd& file : launch.files)
    is_ready = is_ready && dup2(file.get(), number++) >= 0;
  if (is_ready) execv(launch.arguments[0], launch.arguments.data());
  launch.error = errno;
  return 127;
}

}  // namespace

absl::StatusOr<EndedChild> RunChild(std::vector<std::string> command,
                                    absl::string_view input,
                                    const CallContext& context) {
  Launch launch;
  if (const absl::Status written = WriteAll(launch.files[0].get(), input);
      !written.ok()) {
    return absl::UnavailableError(
        absl::StrCat("cannot run ", command[0], ": ", written.message()));
  }
  lseek(launch.files[0].get(), 0, SEEK_SET);
  for (std::string& word : command) launch.arguments.push_back(word.data());
  launch.arguments.push_back(nullptr);
  // As posix_spawn does, which cannot tie the child's life to ours.
  std::vector<char> stack((64 << 10) + (sizeof(char*) * command.size()));
  const pid_t pid = clone(Execute, stack.data() + stack.size(),
                          CLONE_VM | CLONE_VFORK | SIGCHLD, &launch);
  if (const int error = pid < 0 ? errno : launch.error; error != 0) {
    if (pid > 0) waitpid(pid, nullptr, 0);
    return absl::UnavailableError(
        absl::StrCat("cannot run ", command[0], ": ", ErrnoText(error)));
  }

  // Without it, before Linux 5.3, the poll only sleeps.
  const UniqueFd process(static_cast<int>(syscall(SYS_pidfd_open, pid, 0)));
  pollfd end = {.fd = process.get(), .events = POLLIN};
  int status = 0;
  while (waitpid(pid, &status, WNOHANG) == 0) {
    if (absl::Status stop = context.Check(); !stop.ok()) {
      kill(pid, SIGKILL);
      waitpid(pid, nullptr, 0);
      return stop;
    }
    poll(&end, 1, static_cast<int>(CallContext::kCheckInterval.count()));
  }
  return EndedChild{status, ContentOf(launch.files[1]),
                    ContentOf(launch.files[2])};
}

}  // namespace kiln
