// What the interpreters of PTX and of AMD's machine code have in common.

#ifndef KILN_TESTS_INTERPRETER_PROGRAM_H_
#define KILN_TESTS_INTERPRETER_PROGRAM_H_

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace kiln::interpreter {

// Global memory that a parameter points to.
struct Buffer {
  // Where its address goes in the parameter block.
  uint32_t parameter_offset = 0;
  std::string bytes;
};

struct Launch {
  std::string kernel;
  std::array<uint32_t, 3> grid = {1, 1, 1};
  std::array<uint32_t, 3> block = {1, 1, 1};
  uint32_t dynamic_shared_bytes = 0;
  // Laid out by Kiln's description of the kernel.
  std::string parameters;
  std::vector<uint32_t> parameter_offsets;
  std::vector<Buffer> buffers;
};

struct Outcome {
  // The final content of each of the launch's buffers.
  std::vector<std::string> buffers;
  std::string printed;
  // The kernel ran a trap, or failed an assertion.
  bool trapped = false;
};

// A loaded binary. Each launch starts with its variables' initial values.
class Program {
 public:
  virtual ~Program() = default;

  // UNIMPLEMENTED for an instruction that the interpreter does not know, and
  // ABORTED for a fault of the kernel: a wild or misaligned access, a deadlock,
  // or a loop without end. The message quotes the instruction.
  virtual absl::StatusOr<Outcome> Run(const Launch& launch) = 0;
};

}  // namespace kiln::interpreter

#endif  // KILN_TESTS_INTERPRETER_PROGRAM_H_
