#ifndef KILN_TESTS_INTERPRETER_AMDGPU_CHIP_H_
#define KILN_TESTS_INTERPRETER_AMDGPU_CHIP_H_

#include <algorithm>
#include <array>
#include <string_view>

#include "tests/interpreter/floats.h"

namespace kiln::interpreter::amdgpu {

// What differs between chips, beyond which instructions they have.
struct Chip {
  // The start of the processor's name.
  std::string_view prefix;
  int generation = 0;
  // v0 starts with all three of a thread's ids.
  bool packs_ids = false;
  // The hardware, not the kernel, sets FLAT_SCRATCH.
  bool sets_flat_scratch = false;
  // The accumulators are the upper part of a wave's vector registers.
  bool unifies_registers = false;
  // Atomic additions of f32 to global memory flush denormals.
  bool flushes_atomics = false;
  // Its 8-bit floats are not those of OCP.
  bool has_fnuz = false;

  // What a mnemonic calls "fp8" or "bf8".
  FloatFormat ByteFormat(bool is_fp8) const {
    using enum FloatFormat;
    if (has_fnuz) return is_fp8 ? kE4m3Fnuz : kE5m2Fnuz;
    return is_fp8 ? kE4m3 : kE5m2;
  }
};

// Null for a processor that the interpreter does not model.
inline const Chip* FindChip(std::string_view processor) {
  static constexpr auto kChips = std::to_array<Chip>({
      {"gfx90a", 9, true, false, true, true},
      {"gfx90", 9, false, false, false, true},
      {"gfx9-generic", 9},
      {"gfx942", 9, true, true, true, false, true},
      {"gfx9", 9, true, true, true},
      {"gfx10", 10},
      {"gfx11", 11, true, true},
      {"gfx120", 12, true, true},
      {"gfx12-generic", 12, true, true},
  });
  const auto* chip = std::ranges::find_if(kChips, [&](const Chip& each) {
    return processor.starts_with(each.prefix);
  });
  return chip == kChips.end() ? nullptr : chip;
}

}  // namespace kiln::interpreter::amdgpu

#endif  // KILN_TESTS_INTERPRETER_AMDGPU_CHIP_H_
