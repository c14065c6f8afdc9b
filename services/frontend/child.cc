#include "services/frontend/child.h"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <span>

#include "absl/strings/str_cat.h"
#include "core/status_macros.h"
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

struct Envelope {
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {};
  char byte = 0;
  iovec text = {&byte, 1};
  msghdr message = {.msg_iov = &text,
                    .msg_iovlen = 1,
                    .msg_control = control,
                    .msg_controllen = sizeof control};
};

void SendDescriptor(int socket, int descriptor) {
  Envelope envelope;
  cmsghdr* const header = CMSG_FIRSTHDR(&envelope.message);
  *header = {CMSG_LEN(sizeof descriptor), SOL_SOCKET, SCM_RIGHTS};
  std::memcpy(CMSG_DATA(header), &descriptor, sizeof descriptor);
  if (descriptor < 0 || sendmsg(socket, &envelope.message, 0) < 0)
    shutdown(socket, SHUT_WR);
}

// -1 if the other end sends none.
int ReceiveDescriptor(int socket) {
  Envelope envelope;
  int descriptor = -1;
  if (TEMP_FAILURE_RETRY(recvmsg(socket, &envelope.message, MSG_CMSG_CLOEXEC)) >
          0 &&
      CMSG_FIRSTHDR(&envelope.message) != nullptr)
    std::memcpy(&descriptor, CMSG_DATA(CMSG_FIRSTHDR(&envelope.message)),
                sizeof descriptor);
  return descriptor;
}

std::vector<char*> PointersTo(Words& words) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

struct Launch {
  std::vector<char*> arguments;
  char** environment;
  const std::string& folder;
  // They become the descriptors 0 to 2.
  std::array<UniqueFd, 3> files = {MemoryFile(), MemoryFile(), MemoryFile()};
  pid_t parent = getpid();
  // If the child is observed: a socket, for it to send its listener.
  UniqueFd post;
  int error = 0;
};

// Unless it is observed, it runs in the parent's memory, while the parent
// waits.
int Execute(void* argument) {
  Launch& launch = *static_cast<Launch*>(argument);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setpgid(0, 0);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  if (launch.post.valid())
    SendDescriptor(launch.post.get(), InterceptLookups());
  bool is_ready = getppid() == launch.parent &&
                  (launch.folder.empty() || chdir(launch.folder.c_str()) == 0);
  int number = 0;
  for (const UniqueFd& file : launch.files)
    is_ready = is_ready && dup2(file.get(), number++) >= 0;
  if (is_ready)
    execve(launch.arguments[0], launch.arguments.data(), launch.environment);
  launch.error = errno;
  return 127;
}

// Its wait status.
absl::StatusOr<int> Await(pid_t pid, const UniqueFd& listener,
                          LookupObserver* observer,
                          const CallContext& context) {
  // Without it, before Linux 5.3, the poll only sleeps.
  const UniqueFd process(static_cast<int>(syscall(SYS_pidfd_open, pid, 0)));
  const UniqueFd stop(eventfd(0, EFD_CLOEXEC));
  const std::stop_callback wake(context.stop,
                                [&] { eventfd_write(stop.get(), 1); });
  pollfd events[] = {{.fd = listener.get(), .events = POLLIN},
                     {.fd = process.get(), .events = POLLIN},
                     {.fd = stop.get(), .events = POLLIN}};
  // A compiler looks up thousands of paths, and setting a timer for each wait
  // would double their cost.
  const bool needs_timer =
      !process.valid() || !stop.valid() ||
      context.deadline != CallContext::Clock::time_point::max();
  const int wait =
      needs_timer ? static_cast<int>(CallContext::kCheckInterval.count()) : -1;
  while (true) {
    if (absl::Status end = context.Check(); !end.ok()) {
      kill(-pid, SIGKILL);
      kill(pid, SIGKILL);
      waitpid(pid, nullptr, 0);
      return end;
    }
    if (poll(events, std::size(events), wait) > 0 &&
        (events[0].revents & POLLIN) != 0) {
      ServeLookup(listener.get(), *observer);
    } else if (int status = 0; waitpid(pid, &status, WNOHANG) != 0) {
      return status;
    } else if (events[0].revents != 0) {
      events[0].fd = -1;
    }
  }
}

}  // namespace

std::string EndedChild::DescribeEnd() const {
  return WIFSIGNALED(wait_status)
             ? absl::StrCat("was ended by signal ", WTERMSIG(wait_status))
             : absl::StrCat("exited with status ", WEXITSTATUS(wait_status));
}

absl::StatusOr<EndedChild> RunChild(Words command, const ChildOptions& options,
                                    const CallContext& context) {
  const auto cannot_run = [&](absl::string_view cause) {
    return absl::UnavailableError(
        absl::StrCat("cannot run ", command[0], ": ", cause));
  };
  Words variables = options.environment.value_or(Words());
  std::vector<char*> environment = PointersTo(variables);
  Launch launch = {PointersTo(command),
                   options.environment ? environment.data() : environ,
                   options.folder};
  if (const absl::Status written =
          WriteAll(launch.files[0].get(), options.input);
      !written.ok())
    return cannot_run(written.message());
  lseek(launch.files[0].get(), 0, SEEK_SET);
  int ends[2] = {-1, -1};
  if (options.observer != nullptr)
    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends);
  const UniqueFd mailbox(ends[0]);
  launch.post = UniqueFd(ends[1]);

  // As posix_spawn does, which cannot tie the child's life to ours. The exec of
  // an observed child waits for us, so we cannot wait for that.
  std::vector<char> stack((64 << 10) + (sizeof(char*) * command.size()));
  const pid_t pid = clone(
      Execute, stack.data() + stack.size(),
      mailbox.valid() ? SIGCHLD : CLONE_VM | CLONE_VFORK | SIGCHLD, &launch);
  if (const int error = pid < 0 ? errno : launch.error; error != 0) {
    if (pid > 0) waitpid(pid, nullptr, 0);
    return cannot_run(ErrnoText(error));
  }
  launch.post = {};
  const UniqueFd listener(mailbox.valid() ? ReceiveDescriptor(mailbox.get())
                                          : -1);
  if (options.observer != nullptr && !listener.valid())
    options.observer->LoseTrack();
  KILN_ASSIGN_OR_RETURN(const int status,
                        Await(pid, listener, options.observer, context));
  for (const UniqueFd& file : std::span(launch.files).subspan(1)) {
    if (lseek(file.get(), 0, SEEK_END) > options.most_bytes)
      return absl::OutOfRangeError("printed more than " +
                                   FormatBytes(options.most_bytes));
  }
  return EndedChild{status, ContentOf(launch.files[1]),
                    ContentOf(launch.files[2])};
}

Words EnvironmentWith(const Words& changes) {
  Words variables;
  for (char** each = environ; *each != nullptr; ++each)
    variables.emplace_back(*each);
  for (const std::string& change : changes) {
    const std::string start = change.substr(0, change.find('=') + 1);
    std::erase_if(variables, [&](const std::string& variable) {
      return variable.starts_with(start);
    });
    variables.push_back(change);
  }
  return variables;
}

}  // namespace kiln
