#include "services/worker/memory.h"

#include <fcntl.h>
#include <mimalloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <sstream>

#include "llvm/Support/ErrorHandling.h"
#include "services/worker/progress.h"
#include "services/worker/protocol.h"

namespace kiln {
namespace {

// Columns of /proc/self/statm.
enum class Column { kResident = 1, kData = 5 };

uint64_t BytesIn(Column column) {
  // It stays open, since the sandbox closes /proc.
  static const int statm = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
  char text[256] = {};
  if (pread(statm, text, sizeof text - 1, 0) < 0) return 0;
  std::istringstream numbers(text);
  uint64_t pages = 0;
  for (int i = 0; i <= static_cast<int>(column); ++i) numbers >> pages;
  return pages * getpagesize();
}

void Lower(int resource, uint64_t bytes) {
  rlimit limit = {};
  getrlimit(resource, &limit);
  limit.rlim_max = limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, bytes);
  setrlimit(resource, &limit);
}

[[noreturn]] void ExitOutOfMemory() {
  // Recording the function may itself run out.
  static thread_local bool is_exiting = false;
  if (!is_exiting) {
    is_exiting = true;
    RecordCurrentFunction();
  }
  _exit(kWorkerOutOfMemory);
}

}  // namespace

void LimitMemory(uint64_t job_bytes) {
  // RLIMIT_DATA also counts pages that are never touched: threads' stacks, the
  // allocator's reserves, and the spare half of a vector.
  constexpr uint64_t kReserves = uint64_t{1} << 30;
  job_bytes = std::min(job_bytes, uint64_t{1} << 60);
  Lower(RLIMIT_DATA, BytesIn(Column::kData) + 2 * job_bytes + kReserves);
  Lower(RLIMIT_FSIZE, job_bytes);

  llvm::install_bad_alloc_error_handler(
      [](void*, const char*, bool) { ExitOutOfMemory(); });
  llvm::install_out_of_memory_new_handler();
  // For callers of malloc that are not LLVM, such as NVIDIA's assembler.
  mi_register_error(
      [](int error, void*) {
        if (error == ENOMEM) ExitOutOfMemory();
      },
      nullptr);
}

uint64_t ResidentBytes() { return BytesIn(Column::kResident); }

}  // namespace kiln
