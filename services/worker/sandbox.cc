#include "services/worker/sandbox.h"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <system_error>

#include "core/status_macros.h"
#include "services/frontend/libraries.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;

// A container's own filter answers EPERM for calls that it does not know.
bool MeansUnsupported(int error) {
  return error == ENOSYS || error == EOPNOTSUPP || error == EINVAL ||
         error == EPERM;
}

bool HasOneThread() {
  struct stat tasks = {};
  // A folder has two links, and one for each folder in it.
  return stat("/proc/self/task", &tasks) != 0 || tasks.st_nlink <= 3;
}

// landlock_ruleset_attr, of which older headers have only the first field.
struct Rights {
  uint64_t files = 0;
  uint64_t network = 0;
  uint64_t scopes = 0;
};

int CreateRuleset(const Rights& rights) {
  return static_cast<int>(
      syscall(SYS_landlock_create_ruleset, &rights, sizeof rights, 0));
}

// Landlock leaves open any right that a ruleset does not name. Asking the
// kernel, rather than a table of versions, also closes those of later kernels.
absl::StatusOr<uint64_t> KnownRights(uint64_t Rights::* kind) {
  uint64_t known = 0;
  for (uint64_t right = 1; right != 0; right <<= 1) {
    Rights rights;
    rights.*kind = right;
    const int ruleset = CreateRuleset(rights);
    if (ruleset < 0 && (errno == EINVAL || errno == E2BIG)) break;
    if (ruleset < 0) return absl::ErrnoToStatus(errno, "asking Landlock");
    close(ruleset);
    known |= right;
  }
  return known;
}

// What cannot be allowed stays closed, and the job that needs it says so.
void Allow(int ruleset, const fs::path& path, uint64_t rights) {
  const landlock_path_beneath_attr rule = {
      .allowed_access = rights,
      .parent_fd = open(path.c_str(), O_PATH | O_CLOEXEC)};
  if (rule.parent_fd < 0) return;
  syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
  close(rule.parent_fd);
}

// Landlock judges a file by where it really is, and Bazel's trees are links.
void AllowFolder(int ruleset, const fs::path& folder) {
  Allow(ruleset, folder, LANDLOCK_ACCESS_FS_READ_FILE);
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; entry != end;
       entry.increment(error)) {
    if (entry->is_symlink()) {
      Allow(ruleset, entry->path(), LANDLOCK_ACCESS_FS_READ_FILE);
    }
  }
}

// Returns whether the kernel has Landlock.
absl::StatusOr<bool> RestrictFiles(const Allowance& allowance) {
  if (syscall(SYS_landlock_create_ruleset, nullptr, 0,
              LANDLOCK_CREATE_RULESET_VERSION) < 0) {
    return false;
  }
  Rights rights;
  for (const auto kind : {&Rights::files, &Rights::network, &Rights::scopes}) {
    KILN_ASSIGN_OR_RETURN(rights.*kind, KnownRights(kind));
  }
  const int ruleset = CreateRuleset(rights);
  if (ruleset < 0) return absl::ErrnoToStatus(errno, "setting up Landlock");

  for (const fs::path& folder : allowance.folders) AllowFolder(ruleset, folder);
  if (!allowance.own_folder.empty()) {
    // Older headers lack it.
    constexpr uint64_t kTruncate = 1 << 14;
    Allow(ruleset, allowance.own_folder,
          rights.files &
              (LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR |
               LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_MAKE_REG |
               LANDLOCK_ACCESS_FS_REMOVE_FILE | kTruncate));
    Allow(ruleset, "/dev/urandom", LANDLOCK_ACCESS_FS_READ_FILE);
  }
  for (const fs::path& program : allowance.programs) {
    // Whole library folders would hold much else.
    KILN_ASSIGN_OR_RETURN(const Words files, FilesToRun(program));
    for (const std::string& file : files) {
      Allow(ruleset, file,
            LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_EXECUTE);
    }
    Allow(ruleset, "/etc/ld.so.cache", LANDLOCK_ACCESS_FS_READ_FILE);
    Allow(ruleset, "/dev/null", LANDLOCK_ACCESS_FS_READ_FILE);
  }
  const int error =
      syscall(SYS_landlock_restrict_self, ruleset, 0) == 0 ? 0 : errno;
  close(ruleset);
  if (error == 0 || MeansUnsupported(error)) return error == 0;
  return absl::ErrnoToStatus(error, "entering Landlock");
}

// A list of the system calls that are allowed. The others fail with ENOSYS, on
// which the C library falls back to older calls: clone for clone3, whose flags
// a filter cannot see.
class Filter {
 public:
  void Allow(std::initializer_list<int> calls) {
    for (const int call : calls) AllowIf(call, {});
  }

  // A call is allowed if all conditions of any one of its rules hold.
  void AllowIf(int call, std::initializer_list<scmp_arg_cmp> conditions) {
    if (error_ != 0) return;
    error_ = -seccomp_rule_add_array(filter_.get(), SCMP_ACT_ALLOW, call,
                                     conditions.size(), conditions.begin());
  }

  // Returns whether the kernel has seccomp.
  absl::StatusOr<bool> Load() {
    if (error_ != 0) return absl::ErrnoToStatus(error_, "setting up seccomp");
    seccomp_attr_set(filter_.get(), SCMP_FLTATR_CTL_NNP, 0);
    seccomp_attr_set(filter_.get(), SCMP_FLTATR_API_SYSRAWRC, 1);
    const int error = -seccomp_load(filter_.get());
    if (error == 0 || MeansUnsupported(error)) return error == 0;
    return absl::ErrnoToStatus(error, "entering seccomp");
  }

 private:
  const std::unique_ptr<void, decltype(&seccomp_release)> filter_{
      seccomp_init(SCMP_ACT_ERRNO(ENOSYS)), seccomp_release};
  int error_ = 0;
};

scmp_arg_cmp Is(unsigned argument, scmp_datum_t value) {
  return {argument, SCMP_CMP_EQ, value, 0};
}

scmp_arg_cmp AtMost(unsigned argument, scmp_datum_t value) {
  return {argument, SCMP_CMP_LE, value, 0};
}

scmp_arg_cmp Masked(unsigned argument, uint32_t mask, uint32_t value) {
  return {argument, SCMP_CMP_MASKED_EQ, mask, value};
}

constexpr uint32_t kLeavingFlags = CLONE_NEWNS | CLONE_NEWCGROUP |
                                   CLONE_NEWUTS | CLONE_NEWIPC | CLONE_NEWUSER |
                                   CLONE_NEWPID | CLONE_NEWNET | CLONE_PARENT;

void AllowCompiling(Filter& filter) {
  filter.Allow({SCMP_SYS(brk), SCMP_SYS(mmap), SCMP_SYS(mprotect),
                SCMP_SYS(mremap), SCMP_SYS(munmap), SCMP_SYS(memfd_create)});
  // Higher numbers let root take pages from the machine.
  filter.AllowIf(SCMP_SYS(madvise), {AtMost(2, MADV_HWPOISON - 1)});

  filter.Allow({SCMP_SYS(read), SCMP_SYS(pread64), SCMP_SYS(write),
                SCMP_SYS(writev), SCMP_SYS(lseek), SCMP_SYS(close),
                SCMP_SYS(dup), SCMP_SYS(dup2), SCMP_SYS(poll),
                SCMP_SYS(recvfrom), SCMP_SYS(fstat), SCMP_SYS(newfstatat),
                SCMP_SYS(access), SCMP_SYS(readlink), SCMP_SYS(getcwd)});
  filter.AllowIf(SCMP_SYS(sendto), {Is(4, 0)});
  filter.AllowIf(SCMP_SYS(openat),
                 {Masked(2, O_ACCMODE | O_CREAT | O_TRUNC, O_RDONLY)});
  // Not F_SETOWN, which would signal another process.
  filter.AllowIf(SCMP_SYS(fcntl), {AtMost(1, F_SETFL)});

  filter.Allow({SCMP_SYS(futex), SCMP_SYS(rseq), SCMP_SYS(set_robust_list),
                SCMP_SYS(sched_yield), SCMP_SYS(sched_getaffinity),
                SCMP_SYS(clock_gettime), SCMP_SYS(clock_nanosleep),
                SCMP_SYS(getpid), SCMP_SYS(gettid), SCMP_SYS(getrandom),
                SCMP_SYS(getrusage), SCMP_SYS(sysinfo), SCMP_SYS(exit),
                SCMP_SYS(exit_group)});
  filter.AllowIf(SCMP_SYS(clone),
                 {Masked(0, kLeavingFlags | CLONE_THREAD, CLONE_THREAD)});
  // Limits may be read, but not raised.
  filter.AllowIf(SCMP_SYS(prlimit64), {Is(0, 0), Is(2, 0)});

  filter.Allow({SCMP_SYS(rt_sigaction), SCMP_SYS(rt_sigprocmask),
                SCMP_SYS(rt_sigreturn), SCMP_SYS(sigaltstack),
                SCMP_SYS(restart_syscall), SCMP_SYS(alarm)});
  filter.AllowIf(SCMP_SYS(tgkill), {Is(0, getpid())});
  // Its own process group.
  filter.AllowIf(SCMP_SYS(kill), {Is(0, 0)});
}

void AllowRunningPrograms(Filter& filter) {
  filter.Allow({SCMP_SYS(execve), SCMP_SYS(wait4), SCMP_SYS(arch_prctl),
                SCMP_SYS(set_tid_address), SCMP_SYS(stat), SCMP_SYS(uname),
                SCMP_SYS(sched_get_priority_min),
                SCMP_SYS(sched_get_priority_max)});
  filter.AllowIf(SCMP_SYS(clone), {Masked(0, kLeavingFlags | CLONE_THREAD, 0)});
  // For their output. O_RDONLY with O_TRUNC stays out: before Linux 6.2
  // Landlock lets it empty any file that may be read.
  for (const int mode : {O_WRONLY, O_RDWR}) {
    filter.AllowIf(SCMP_SYS(openat), {Masked(2, O_ACCMODE, mode)});
  }
}

// Landlock keeps these to the folder.
void AllowDriversWork(Filter& filter) {
  filter.Allow({SCMP_SYS(vfork), SCMP_SYS(pipe), SCMP_SYS(pipe2),
                SCMP_SYS(unlink), SCMP_SYS(rename), SCMP_SYS(ftruncate),
                SCMP_SYS(fallocate), SCMP_SYS(pwrite64), SCMP_SYS(lstat),
                SCMP_SYS(fstatfs), SCMP_SYS(faccessat), SCMP_SYS(faccessat2),
                SCMP_SYS(getdents64), SCMP_SYS(umask), SCMP_SYS(times),
                SCMP_SYS(getuid), SCMP_SYS(geteuid), SCMP_SYS(getgid),
                SCMP_SYS(getegid)});
  filter.AllowIf(SCMP_SYS(open), {Masked(1, O_ACCMODE | O_TRUNC, O_RDONLY)});
  for (const int mode : {O_WRONLY, O_RDWR})
    filter.AllowIf(SCMP_SYS(open), {Masked(1, O_ACCMODE, mode)});
  // Compilers enlarge their stacks.
  filter.AllowIf(SCMP_SYS(prlimit64), {Is(0, 0), Is(1, RLIMIT_STACK)});
}

}  // namespace

absl::StatusOr<std::vector<std::string>> EnterSandbox(
    const Allowance& allowance) {
  if (!HasOneThread()) {
    return absl::FailedPreconditionError(
        "a plugin started a thread as it loaded, which the sandbox would not "
        "hold: start it with the first job");
  }
  // Both mechanisms need it, and fail below without it.
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  std::vector<std::string> missing;
  KILN_ASSIGN_OR_RETURN(const bool has_landlock, RestrictFiles(allowance));
  if (!has_landlock) missing.emplace_back("Landlock");

  Filter filter;
  AllowCompiling(filter);
  if (!allowance.programs.empty()) AllowRunningPrograms(filter);
  if (!allowance.own_folder.empty()) AllowDriversWork(filter);
  KILN_ASSIGN_OR_RETURN(const bool has_seccomp, filter.Load());
  if (!has_seccomp) missing.emplace_back("seccomp");
  return missing;
}

}  // namespace kiln
