#include "services/worker/progress.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <span>

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/raw_ostream.h"
#include "services/worker/protocol.h"

namespace kiln {
namespace {

WorkerProgress unshared_progress;
WorkerProgress* progress = &unshared_progress;

std::string_view Store(std::span<char> field, std::string_view text) {
  const size_t size = text.copy(field.data(), field.size() - 1);
  field[size] = '\0';
  return {field.data(), size};
}

void OnFatalSignal(int signal) {
  // The heap may be locked or ruined. Whatever happens, the worker must die.
  alarm(2);
  RecordCurrentFunction();
  raise(signal);
}

}  // namespace

void StartRecordingProgress() {
  void* shared = mmap(nullptr, sizeof(WorkerProgress), PROT_READ | PROT_WRITE,
                      MAP_SHARED, kWorkerProgressFd, 0);
  if (shared != MAP_FAILED) progress = static_cast<WorkerProgress*>(shared);
  close(kWorkerProgressFd);

  // Deeply nested IR overflows the stack.
  static char signal_stack[1 << 16];
  const stack_t stack = {.ss_sp = signal_stack, .ss_size = sizeof signal_stack};
  sigaltstack(&stack, nullptr);
  struct sigaction action = {};
  action.sa_handler = OnFatalSignal;
  action.sa_flags = SA_ONSTACK | SA_RESETHAND | SA_NODEFER;
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP}) {
    sigaction(signal, &action, nullptr);
  }
}

void RecordStage(std::string_view stage) {
  Store(progress->stage, stage);
  Store(progress->function, "");
}

// Both pass managers keep entries for LLVM's crash report, which read
//   Running pass 'NAME' on function '@f'    or    ... on function "f"
// Reading those costs nothing until it is needed.
std::string_view RecordCurrentFunction() {
  for (const auto* entry = static_cast<const llvm::PrettyStackTraceEntry*>(
           llvm::SavePrettyStackState());
       entry != nullptr; entry = entry->getNextEntry()) {
    llvm::SmallString<4096> text;
    llvm::raw_svector_ostream stream(text);
    entry->print(stream);
    llvm::StringRef name =
        text.str().split(" on function ").second.trim("'\"\n");
    if (name.consume_front("@")) name = name.trim('"');
    if (!name.empty()) return Store(progress->function, name);
  }
  return "";
}

}  // namespace kiln
