#ifndef KILN_TESTS_INTERPRETER_PTX_MNEMONIC_H_
#define KILN_TESTS_INTERPRETER_PTX_MNEMONIC_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <variant>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "tests/interpreter/ptx/types.h"

namespace kiln::interpreter::ptx {

class Thread;
struct Instruction;
struct Mnemonic;

inline constexpr int kWarpSize = 32;

// A destination `d|p` takes p from this bit of the result.
inline constexpr int kSecondResultBit = 64;

// An instruction's source operands.
struct Sources {
  const Mnemonic* op = nullptr;
  // The mnemonic's first type, or one lane of it.
  Type type;
  int count = 0;
  Int a = 0, b = 0, c = 0, d = 0;
  // The thread's CC.CF.
  bool* carry = nullptr;
};

// The lanes that have met at a collective instruction.
struct Members {
  uint32_t mask = 0;
  std::array<Sources, kWarpSize> lanes;

  bool Has(int lane) const { return (mask >> lane & 1) != 0; }
};

// Gives the first operand. It is called for each lane of a packed type, if all
// the operands have that type.
using Pure = Int (*)(const Sources& in);
// Reads and writes the operands itself.
using Effect = void (*)(Thread& thread, const Instruction& instruction);
// Gives the first operand of `lane`. The last operand is the member mask.
using Collective = Int (*)(const Members& members, int lane);
// Runs for a whole warp, whose threads are all at the same instruction.
using InStep = void (*)(absl::Span<Thread> warp,
                        const Instruction& instruction);

// A row of the table of instructions.
struct Form {
  // The opcode and each modifier, with `|` between choices, and `?` after what
  // may be left out. The capitals are those of forms.cc. The types must come in
  // this order, and other modifiers may come in any.
  absl::string_view syntax;
  // A letter for each operand's type: `t`, `s` and `r` are the mnemonic's
  // first, second and third, `w` is twice as wide as `t`, `u` is u32, `p` is a
  // predicate, and `x` is anything else. Those after a `?` may be left out.
  absl::string_view operands;
  std::variant<Pure, Effect, Collective, InStep> run;
};

// An opcode with its modifiers, such as ld.global.v2.f32.
struct Mnemonic {
  const Form* form = nullptr;
  // The opcode, then the modifiers that are not types.
  std::vector<absl::string_view> words;
  std::array<Type, 4> types;
  std::vector<Type> operand_types;
  int required_operands = 0;
  bool by_lane = false;
  Space space = Space::kGeneric;
  int vector_size = 1;
  Rounding rounding = Rounding::kNearestEven;

  bool Has(absl::string_view word) const {
    return std::ranges::find(words, word) != words.end();
  }
};

}  // namespace kiln::interpreter::ptx

#endif  // KILN_TESTS_INTERPRETER_PTX_MNEMONIC_H_
