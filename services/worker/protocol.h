// What a pool and a worker agree on. This header does not depend on LLVM.
//
//   kiln-worker [--plugin=PATH]... [--assembler=NAME=PATH]...
//               [--cuda-headers=DIR] [--rocm-headers=DIR]
//               [--job-memory=BYTES] [--max-nesting=DEPTH]
//
// The worker sends a Hello, then answers each Order with an Answer, and exits
// when the socket closes.

#ifndef KILN_SERVICES_WORKER_PROTOCOL_H_
#define KILN_SERVICES_WORKER_PROTOCOL_H_

#include <cstdint>

namespace kiln {

// A stream socket. Each message on it is a FrameSize in the host's byte order,
// and that many bytes of protobuf.
inline constexpr int kWorkerSocketFd = 3;
using FrameSize = uint64_t;

// A file of sizeof(WorkerProgress) bytes, which the worker maps and updates.
inline constexpr int kWorkerProgressFd = 4;

// The exit status of a worker in which an allocation has failed.
inline constexpr int kWorkerOutOfMemory = 12;

// Where a worker is in its job. The pool reads it once the worker is dead, to
// say where that happened. The strings end at a NUL or at the array's end.
struct WorkerProgress {
  char stage[32];
  char function[480];
};

}  // namespace kiln

#endif  // KILN_SERVICES_WORKER_PROTOCOL_H_
