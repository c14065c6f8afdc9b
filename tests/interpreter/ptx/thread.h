#ifndef KILN_TESTS_INTERPRETER_PTX_THREAD_H_
#define KILN_TESTS_INTERPRETER_PTX_THREAD_H_

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "tests/interpreter/memory.h"
#include "tests/interpreter/program.h"
#include "tests/interpreter/ptx/module.h"

namespace kiln::interpreter::ptx {

// What the threads of a launch share.
struct Grid {
  const Module& module;
  const Function& kernel;
  const Launch& launch;
  Memory global;
  // What ld.global.nc reads: global memory as the launch found it.
  Memory stale_global;
  Memory constant;
  Memory parameters;
  // Blocks run one after the other.
  Memory shared;
  std::array<uint32_t, 3> block_id = {};
  std::string printed;
  bool trapped = false;
  uint64_t steps = 0;
};

// One call.
struct Frame {
  const Function* function = nullptr;
  const Instruction* next = nullptr;
  std::vector<Int> registers;
  // The addresses of the function's variables.
  std::vector<uint64_t> variables;
  uint64_t stack_top_of_caller = 0;
};

enum class Access : uint8_t { kLoad, kStaleLoad, kStore, kAtomic };

// What a register holds before it is written, and an undefined result.
inline constexpr Int kGarbage =
    ~static_cast<unsigned __int128>(0) / 0xff * uint8_t{kUnwrittenByte & 0xff};

class Thread {
 public:
  // Those that wait do so in the instruction `current`.
  enum class State : uint8_t {
    kRunning,
    kAtCollective,
    kAtBarrier,
    kAtActiveMask,
    // It has jumped to a loop's head, and lets the rest of its warp catch up.
    kAtBackEdge,
    kExited,
  };

  // `index` is its place in the block.
  Thread(Grid& grid, uint32_t index);

  int Lane() const { return index % kWarpSize; }

  // Runs until it has to wait, or for `steps` instructions.
  void Run(int steps);
  // Throws `error` again, with the current instruction.
  [[noreturn]] void Blame(const absl::Status& error) const;

  void Enter(const Function& function);
  void Leave();
  // Ends the launch.
  void Trap();

  Int Read(const Operand& operand, Type type) const;
  void Write(const Operand& operand, Type type, Int value);
  // Operands `first` and later of the current instruction.
  Sources ReadSources(int first = 1);
  // Its first operand.
  void WriteResult(Int value);

  // Where an operand in brackets points, in `space`.
  uint64_t Address(const Operand& operand, Space space) const;
  // Faults unless there are `size` bytes, aligned to their size.
  char* Find(Space space, uint64_t address, int size, Access access);

  Grid& grid;
  const uint32_t index;
  State state = State::kRunning;
  const Instruction* current = nullptr;
  std::vector<Frame> frames;
  Memory local{kFirstLocal};
  // The groups of cp.async that it has not waited for. The last is still open.
  struct Copy {
    char* destination;
    std::string bytes;
  };
  std::vector<std::vector<Copy>> copies{1};

 private:
  void Execute();
  Int ReadBits(const Operand& operand, Type type) const;
  Int Compute(Pure pure);
  Memory& MemoryOf(Space space, uint64_t address);

  bool carry_ = true;
};

}  // namespace kiln::interpreter::ptx

#endif  // KILN_TESTS_INTERPRETER_PTX_THREAD_H_
