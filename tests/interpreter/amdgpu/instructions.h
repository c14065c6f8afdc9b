// The kinds of instruction, each of which turns a statement into an action.

#ifndef KILN_TESTS_INTERPRETER_AMDGPU_INSTRUCTIONS_H_
#define KILN_TESTS_INTERPRETER_AMDGPU_INSTRUCTIONS_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "tests/interpreter/amdgpu/chip.h"
#include "tests/interpreter/amdgpu/statement.h"
#include "tests/interpreter/amdgpu/wave.h"

namespace kiln::interpreter::amdgpu {

using Action = std::function<void(Wave&)>;

// Each returns null for a statement that it does not know, and else takes the
// modifiers that it has obeyed.

// Branches, calls, barriers, traps, waits and the hardware's registers.
Action BindControl(Statement& statement);
// Reads and writes of other lanes.
Action BindLaneMove(Statement& statement);
// Products of matrices.
Action BindMatrix(Statement& statement, const Chip& chip);
// Loads, stores and atomics.
Action BindAccess(Statement& statement, const Chip& chip);
// The rows of operations.h. All statements read before any writes.
Action BindArithmetic(std::vector<Statement>& statements, const Chip& chip,
                      int wave_size);

// Where the lanes of an instruction with DPP get their first source.
struct Dpp {
  // Returns the lanes of `exec` that are then written.
  uint64_t Apply(Lanes<uint64_t>& values, uint64_t exec) const;

  // Negative for none.
  Lanes<int8_t> sources;
  uint64_t written = Ones(kMaxLanes);
  // A lane without a source gets zero, rather than being left alone.
  bool fills_zero = false;
  bool reads_inactive = false;
};

std::optional<Dpp> TakeDpp(Statement& statement);

}  // namespace kiln::interpreter::amdgpu

#endif  // KILN_TESTS_INTERPRETER_AMDGPU_INSTRUCTIONS_H_
