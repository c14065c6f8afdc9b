// What the arithmetic instructions, scalar and vector, compute for one lane.

#ifndef KILN_TESTS_INTERPRETER_AMDGPU_OPERATIONS_H_
#define KILN_TESTS_INTERPRETER_AMDGPU_OPERATIONS_H_

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tests/interpreter/amdgpu/mode.h"
#include "tests/interpreter/amdgpu/operand.h"
#include "tests/interpreter/floats.h"

namespace kiln::interpreter::amdgpu {

struct Lane {
  // The sources: integers extended by their types, and floats as bits.
  Int a = 0;
  Int b = 0;
  Int c = 0;
  int id = 0;
  // The types of the sources and of the result.
  std::array<Type, 3> types;
  Type result;
  // The arithmetic of the first source's type, and of the result's.
  Floats in;
  Floats out;
  Mode mode;
  // A comparison's Relations, bitop3's truth table, a dot product's signs, or
  // the FloatFormat of an 8-bit float.
  uint32_t immediate = 0;
  // On entry VCC, if the signature has `vcc`. On return, see Flag::kComputed.
  bool flag = false;
};

// An integer result is exact. The caller truncates or clamps it.
using Function = Int (*)(Lane& x);
#define KILN_LANE(expression) [](Lane& x) -> Int { return expression; }

// What a scalar instruction leaves in SCC, and a vector one in its mask.
enum class Flag : uint8_t { kNone, kNonZero, kOverflow, kComputed };

enum Relation : uint8_t { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8 };

struct Operation {
  // Mnemonics, with braces as in a shell. A comparison has no predicate here.
  std::string_view names;
  // The operands in the assembler's order, as "RESULTS = SOURCES":
  //   u24, f32...   that type
  //   T, D          the mnemonic's last type, and the one before it
  //   S             a shift's count: T, but at most 32 bits
  //   m             a lane mask
  //   @, scc, vcc   a source that is not written out; @ is the result's
  //   register
  std::string_view signature;
  Function function = nullptr;
  Flag flag = Flag::kNone;
};

std::span<const Operation> IntegerOperations();
std::span<const Operation> FloatOperations();

// Null if no row has the mnemonic.
const Operation* FindOperation(const std::string& mnemonic);

// The words of "a{b,c}{,d} e" are ab, abd, ac, acd and e.
std::vector<std::string> ExpandNames(std::string_view names);

}  // namespace kiln::interpreter::amdgpu

#endif  // KILN_TESTS_INTERPRETER_AMDGPU_OPERATIONS_H_
