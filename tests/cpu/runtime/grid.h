// Runs a kernel's grid: one block at a time, whose threads take turns as fibers
// in the order of their numbers. So a run is deterministic.

#ifndef KILN_TESTS_CPU_RUNTIME_GRID_H_
#define KILN_TESTS_CPU_RUNTIME_GRID_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "absl/status/status.h"
#include "tests/cpu/abi.h"

namespace kiln::cpu {

using Dimensions = std::array<uint32_t, 3>;

struct Launch {
  Entry entry;
  const std::byte* parameters;
  Dimensions grid_size;
  Dimensions block_size;
  uint32_t wave_size;
  // Static and dynamic.
  size_t shared_bytes;
};

// ABORTED if threads wait for each other for ever. A kernel's trap or fault is
// the process's. Not thread-safe.
absl::Status RunGrid(const Launch& launch);

}  // namespace kiln::cpu

#endif  // KILN_TESTS_CPU_RUNTIME_GRID_H_
