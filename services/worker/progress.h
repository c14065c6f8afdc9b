// Keeps the WorkerProgress of protocol.h up to date.

#ifndef KILN_SERVICES_WORKER_PROGRESS_H_
#define KILN_SERVICES_WORKER_PROGRESS_H_

#include <string_view>

namespace kiln {

// Maps the progress file, and arranges that a fatal signal records the function
// being compiled. Call it once, on the thread that compiles.
void StartRecordingProgress();

void RecordStage(std::string_view stage);

// Records and returns the function that LLVM is working on, or "". Allocates
// nothing of its own, as it also runs after a crash.
std::string_view RecordCurrentFunction();

}  // namespace kiln

#endif  // KILN_SERVICES_WORKER_PROGRESS_H_
