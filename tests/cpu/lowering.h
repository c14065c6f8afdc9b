#ifndef KILN_TESTS_CPU_LOWERING_H_
#define KILN_TESTS_CPU_LOWERING_H_

#include <memory>

#include "core/lowering.h"

namespace kiln::cpu {

inline constexpr unsigned kSharedSpace = 3;

// Turns all that concerns threads into calls of the runtime (abi.h).
std::unique_ptr<Lowering> CreateLowering(unsigned wave_size);

}  // namespace kiln::cpu

#endif  // KILN_TESTS_CPU_LOWERING_H_
