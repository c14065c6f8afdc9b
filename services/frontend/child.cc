#include "services/frontend/child.h"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "absl/strings/str_cat.h"
#include "services/base/text.h"
#include "services/base/unique_fd.h"

namespace kiln {
namespace {

// Above the numbers that it gets in the child.
UniqueFd MemoryFile() {
  const UniqueFd file(memfd_create("child", MFD_CLOEXEC));
  return UniqueFd(file.get() < 0 ? -1 : fcntl(file.get(), F_DUPFD_CLOEXEC, 4));
}

std::string ContentOf(const UniqueFd& file) {
  std::string content(std::max<off_t>(lseek(file.get(), 0, SEEK_END), 0), '\0');
  content.resize(std::max<ssize_t>(
      pread(file.get(), content.data(), content.size(), 0), 0));
  return content;
}

struct Envelope {
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {};
  msghdr message = {.msg_control = control, .msg_controllen = sizeof control};
};

void SendDescriptor(int socket, int descriptor) {
  Envelope envelope;
  cmsghdr* const header = CMSG_FIRSTHDR(&envelope.message);
  *header = {CMSG_LEN(sizeof descriptor), SOL_SOCKET, SCM_RIGHTS};
  std::memcpy(CMSG_DATA(header), &descriptor, sizeof descriptor);
  sendmsg(socket, &envelope.message, 0);
}

// -1 if none has been sent.
int ReceiveDescriptor(int socket) {
  Envelope envelope;
  int descriptor = -1;
  if (recvmsg(socket, &envelope.message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC) ==
          0 &&
      CMSG_FIRSTHDR(&envelope.message) != nullptr)
    std::memcpy(&descriptor, CMSG_DATA(CMSG_FIRSTHDR(&envelope.message)),
                sizeof descriptor);
  return descriptor;
}

struct Launch {
  std::vector<char*> arguments;
  // They become the descriptors 0 to 3.
  std::array<UniqueFd, 4> files = {MemoryFile(), MemoryFile(), MemoryFile(),
                                   MemoryFile()};
  pid_t parent = getpid();
  // If the child is observed: a socket, for it to send its listener.
  UniqueFd post;
  int error = 0;
};

// Runs in the parent's memory, while the parent waits.
int Execute(void* argument) {
  Launch& launch = *static_cast<Launch*>(argument);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (launch.post.valid())
    SendDescriptor(launch.post.get(), InterceptLookups());
  bool is_ready = getppid() == launch.parent;
  int number = 0;
  for (const UniqueFd& file : launch.files)
    is_ready = is_ready && dup2(file.get(), number++) >= 0;
  if (is_ready) execvp(launch.arguments[0], launch.arguments.data());
  launch.error = errno;
  return 127;
}

}  // namespace

absl::StatusOr<EndedChild> RunChild(std::vector<std::string> command,
                                    const CallContext& context,
                                    LookupObserver* observer) {
  Launch launch;
  int ends[2] = {-1, -1};
  if (observer != nullptr)
    socketpair(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0, ends);
  const UniqueFd mailbox(ends[0]);
  launch.post = UniqueFd(ends[1]);
  for (std::string& word : command) launch.arguments.push_back(word.data());
  launch.arguments.push_back(nullptr);
  // As posix_spawn does, which cannot tie the child's life to ours.
  std::vector<char> stack((64 << 10) + (sizeof(char*) * command.size()));
  const pid_t pid = clone(Execute, stack.data() + stack.size(),
                          CLONE_VM | CLONE_VFORK | SIGCHLD, &launch);
  const UniqueFd listener(mailbox.valid() ? ReceiveDescriptor(mailbox.get())
                                          : -1);
  if (observer != nullptr && !listener.valid()) observer->LoseTrack();
  if (const int error = pid < 0 ? errno : launch.error; error != 0) {
    if (pid > 0) waitpid(pid, nullptr, 0);
    return absl::UnavailableError(
        absl::StrCat("cannot run ", command[0], ": ", ErrnoText(error)));
  }

  // Without it, before Linux 5.3, the poll only sleeps.
  const UniqueFd process(static_cast<int>(syscall(SYS_pidfd_open, pid, 0)));
  pollfd events[] = {{.fd = process.get(), .events = POLLIN},
                     {.fd = listener.get(), .events = POLLIN}};
  int status = 0;
  while (waitpid(pid, &status, WNOHANG) == 0) {
    if (absl::Status stop = context.Check(); !stop.ok()) {
      kill(pid, SIGKILL);
      waitpid(pid, nullptr, 0);
      return stop;
    }
    if (poll(events, 2, static_cast<int>(CallContext::kCheckInterval.count())) >
            0 &&
        observer != nullptr && (events[1].revents & POLLIN) != 0)
      ServeLookup(listener.get(), *observer);
  }
  return EndedChild{status,
                    {ContentOf(launch.files[1]), ContentOf(launch.files[2]),
                     ContentOf(launch.files[3])}};
}

}  // namespace kiln
