// PTX, parsed.

#ifndef KILN_TESTS_INTERPRETER_PTX_MODULE_H_
#define KILN_TESTS_INTERPRETER_PTX_MODULE_H_

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "tests/interpreter/memory.h"
#include "tests/interpreter/ptx/mnemonic.h"
#include "tests/interpreter/ptx/spaces.h"
#include "tests/interpreter/ptx/types.h"

namespace kiln::interpreter::ptx {

// A variable, a parameter or a function.
struct Symbol {
  Space space = Space::kGeneric;
  // 0 for an array whose size is left open.
  uint64_t size = 0;
  uint64_t alignment = 1;
  // In its space. 0 if it is only declared, or lives in a frame.
  uint64_t address = 0;
  // Its place among the variables of each call, if it is one.
  int frame_index = -1;
};

struct Operand {
  enum class Kind : uint8_t {
    kSink,
    kInteger,
    kFloat32,
    kFloat64,
    kRegister,
    kSpecialRegister,
    kSymbol,
    kLabel,
    // {a, b} or (a, b)
    kList,
    // d|p
    kPair,
  };

  Kind kind = Kind::kSink;
  // !p
  bool negated = false;
  // Of a register.
  int bits = 0;
  // Of a register in its frame, or of a label's instruction.
  int index = -1;
  // A constant's bits, or what is added to a register or a symbol.
  int64_t value = 0;
  Symbol* symbol = nullptr;
  uint32_t (*special)(const Thread&) = nullptr;
  absl::string_view label;
  std::vector<Operand> elements;
};

struct Instruction {
  const Mnemonic* op = nullptr;
  Operand guard = {.kind = Operand::Kind::kInteger, .value = 1};
  // A call has three: the results, the callee and the arguments.
  std::vector<Operand> operands;
  absl::string_view text;
  // Of a load: a bit for each byte that its `used_bytes_mask` pragma keeps.
  uint32_t used_bytes = ~0U;
  // See order.h.
  int rank = 0;
  int rank_after_loop = 0;
};

struct Function {
  absl::string_view name;
  bool is_kernel = false;
  std::vector<Operand> results;
  std::vector<Operand> parameters;
  // What each call allocates in local memory.
  std::vector<const Symbol*> variables;
  int registers = 0;
  // Empty if it is only declared. Else the last is a `ret`.
  std::vector<Instruction> code;
  // Of a kernel: .maxntid and .reqntid, if given.
  std::vector<uint32_t> max_block;
  std::vector<uint32_t> required_block;
  // .reqnctapercluster
  std::vector<uint32_t> cluster = {1, 1, 1};
  Memory kernel_parameters{kFirstKernelParameter};
};

// It refers to the text that it was parsed from.
struct Module {
  // The address of each is kFirstFunction plus its index.
  std::deque<Function> functions;
  std::deque<Symbol> symbols;
  // With the variables' initial values.
  Memory global{kFirstGlobal};
  Memory shared{0};
  Memory constant{0};
  // An empty region of `shared`.
  uint64_t dynamic_shared_address = 0;
  // Variables and buffers fill whole units of this many bytes. An atomic of one
  // or two bytes is made of atomics on the word round it, so with any it is 4.
  uint64_t unit_bytes = 1;
  // Whether a result can depend on which threads run together.
  bool sees_convergence = false;
};

}  // namespace kiln::interpreter::ptx

#endif  // KILN_TESTS_INTERPRETER_PTX_MODULE_H_
