// What compiled kernels and the runtime know of each other.

#ifndef KILN_TESTS_CPU_ABI_H_
#define KILN_TESTS_CPU_ABI_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

// The runtime has each of these as KilnMath_NAME_f32 and KilnMath_NAME_f64.
// Under libm's own names they would clash with a kernel called `exp`.
// clang-format off
#define KILN_CPU_MATH(UNARY, BINARY)                                        \
  UNARY(rsqrt) UNARY(cbrt) UNARY(exp) UNARY(exp2) UNARY(expm1) UNARY(log)   \
  UNARY(log2) UNARY(log10) UNARY(log1p) UNARY(sin) UNARY(cos) UNARY(tan)    \
  UNARY(asin) UNARY(acos) UNARY(atan) UNARY(sinh) UNARY(cosh) UNARY(tanh)   \
  UNARY(erf) BINARY(pow) BINARY(atan2) BINARY(fmod)
// clang-format on

namespace kiln::cpu {

// Runs one thread of a kernel. Its symbol is the kernel's name and the suffix.
using Entry = void (*)(const std::byte* parameters);
inline constexpr std::string_view kEntrySuffix = ".entry";

enum class GridRegister : uint8_t {
  kThreadId,
  kBlockId,
  kBlockSize,
  kGridSize
};

inline constexpr size_t kMaxSharedBytes = 16 << 20;

// All are about the thread that calls them.
extern "C" {
// The static variables, and then the dynamic memory.
extern std::byte kiln_shared_memory[kMaxSharedBytes];

// `which` is a GridRegister.
uint32_t KilnReadGrid(uint32_t which, uint32_t axis);
uint32_t KilnLaneId();
// Lets the block's other threads run.
void KilnYield();
void KilnBarrier();
uint64_t KilnBallot(uint32_t predicate, uint64_t mask);
uint32_t KilnShuffle(uint32_t value, uint32_t lane, uint64_t mask);
void KilnPrint(const char* format, ...);
}

}  // namespace kiln::cpu

#endif  // KILN_TESTS_CPU_ABI_H_
