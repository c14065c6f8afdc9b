#include "services/pool/process.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "services/base/text.h"
#include "services/worker/protocol.h"

namespace kiln {
namespace {

constexpr int kFirstUnusedFd = std::max(kWorkerSocketFd, kWorkerProgressFd) + 1;

// Enough for most jobs and results to be sent in one call.
constexpr int kSocketBufferBytes = 1 << 20;

// Takes `fd`, and moves it clear of the numbers that the child's descriptors
// get, where setting up one could overwrite the source of the next.
UniqueFd OwnAboveChildFds(int fd) {
  UniqueFd owned(fd);
  if (fd < 0 || fd >= kFirstUnusedFd) return owned;
  return UniqueFd(fcntl(fd, F_DUPFD_CLOEXEC, kFirstUnusedFd));
}

// Returns 0 or an errno value.
int SpawnIsolated(const std::vector<std::string>& command, int socket,
                  int progress, int output, pid_t& pid) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY,
                                   0);
  posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&files, socket, kWorkerSocketFd);
  posix_spawn_file_actions_adddup2(&files, progress, kWorkerProgressFd);
  posix_spawn_file_actions_addclosefrom_np(&files, kFirstUnusedFd);

  // The group is made here so that it exists before anyone can kill it.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP |
                                            POSIX_SPAWN_SETSIGMASK |
                                            POSIX_SPAWN_SETSIGDEF);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);

  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (const std::string& word : command) {
    arguments.push_back(const_cast<char*>(word.c_str()));
  }
  arguments.push_back(nullptr);
  char* environment[] = {nullptr};
  const int error = posix_spawn(&pid, arguments[0], &files, &attributes,
                                arguments.data(), environment);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return error;
}

std::string DescribeEnding(int status) {
  if (WIFEXITED(status)) {
    return absl::StrCat("exited with status ", WEXITSTATUS(status));
  }
  const int number = WTERMSIG(status);
  const char* name = sigabbrev_np(number);
  if (name == nullptr) return absl::StrCat("was killed by signal ", number);
  return absl::StrCat("was killed by SIG", name, " (", sigdescr_np(number),
                      ")");
}

template <size_t kSize>
std::string FieldText(const char (&field)[kSize]) {
  return ValidUtf8(absl::string_view(field, strnlen(field, kSize)));
}

}  // namespace

absl::StatusOr<std::unique_ptr<Process>> Process::Spawn(
    const std::vector<std::string>& command) {
  const auto failure = [&](int error) {
    return absl::UnavailableError(
        absl::StrCat("cannot start ", command[0], ": ", ErrnoText(error)));
  };
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
    return failure(errno);
  }
  for (const int end : ends) {
    setsockopt(end, SOL_SOCKET, SO_SNDBUF, &kSocketBufferBytes,
               sizeof(kSocketBufferBytes));
  }
  std::unique_ptr<Process> process(new Process);
  process->socket_ = OwnAboveChildFds(ends[0]);
  const UniqueFd child_socket = OwnAboveChildFds(ends[1]);
  process->progress_ =
      OwnAboveChildFds(memfd_create("kiln-progress", MFD_CLOEXEC));
  process->output_ = OwnAboveChildFds(memfd_create("kiln-output", MFD_CLOEXEC));
  const int progress = process->progress_.get();
  const int output = process->output_.get();
  // O_APPEND makes the child write from the start again after ClearRecords.
  if (!process->socket_.valid() || !child_socket.valid() || progress < 0 ||
      output < 0 || ftruncate(progress, sizeof(WorkerProgress)) != 0 ||
      fcntl(output, F_SETFL, O_APPEND) != 0) {
    return failure(errno);
  }
  pid_t pid = 0;
  if (const int error =
          SpawnIsolated(command, child_socket.get(), progress, output, pid)) {
    return failure(error);
  }
  process->pid_ = pid;
  return process;
}

Process::~Process() { Kill(); }

bool Process::HasExited() const {
  if (pid_ == 0) return true;
  // WNOWAIT keeps the id from being reused before Kill has signalled the group.
  siginfo_t info = {};
  return waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
         info.si_pid != 0;
}

uint64_t Process::ResidentBytes() const {
  uint64_t total_pages = 0, resident_pages = 0;
  std::ifstream(absl::StrCat("/proc/", pid_, "/statm")) >> total_pages >>
      resident_pages;
  return resident_pages * getpagesize();
}

const std::string& Process::Kill() {
  if (pid_ == 0) return ending_;
  kill(-pid_, SIGKILL);
  int status = 0;
  const bool reaped = TEMP_FAILURE_RETRY(waitpid(pid_, &status, 0)) == pid_;
  ending_ = reaped ? DescribeEnding(status) : "died";
  ran_out_of_memory_ = WIFEXITED(status)
                           ? WEXITSTATUS(status) == kWorkerOutOfMemory
                           : WTERMSIG(status) == SIGXFSZ;
  pid_ = 0;
  return ending_;
}

Process::Progress Process::ReadProgress() const {
  WorkerProgress progress = {};
  if (pread(progress_.get(), &progress, sizeof(progress), 0) < 0) return {};
  return {FieldText(progress.stage), FieldText(progress.function)};
}

std::string Process::FirstLineOfOutput() const {
  char buffer[512];
  const ssize_t size = pread(output_.get(), buffer, sizeof(buffer), 0);
  const absl::string_view text(buffer, std::max<ssize_t>(size, 0));
  return Printable(text.substr(0, text.find('\n')));
}

void Process::ClearRecords() {
  // A failure here only makes a later report less exact.
  static constexpr WorkerProgress kBlank = {};
  std::ignore = pwrite(progress_.get(), &kBlank, sizeof(kBlank), 0);
  std::ignore = ftruncate(output_.get(), 0);
}

}  // namespace kiln
