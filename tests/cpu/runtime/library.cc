// The functions that kernels call and that libm and libgcc lack.

#include <bit>
#include <cmath>
#include <cstdarg>
#include <cstdint>
#include <cstdio>

#include "tests/cpu/abi.h"

namespace kiln::cpu {
namespace {

// Under the names of KILN_CPU_MATH.
namespace math {
using namespace std;  // NOLINT(google-build-using-namespace)
double rsqrt(double x) { return 1 / sqrt(x); }  // NOLINT(*-identifier-naming)
}  // namespace math

}  // namespace

extern "C" {

#define KILN_UNARY(name)                                         \
  float KilnMath_##name##_f32(float x) { return math::name(x); } \
  double KilnMath_##name##_f64(double x) { return math::name(x); }
#define KILN_BINARY(name)                                                    \
  float KilnMath_##name##_f32(float x, float y) { return math::name(x, y); } \
  double KilnMath_##name##_f64(double x, double y) { return math::name(x, y); }
KILN_CPU_MATH(KILN_UNARY, KILN_BINARY)
#undef KILN_UNARY
#undef KILN_BINARY

void KilnPrint(const char* format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  std::vprintf(format, arguments);
  va_end(arguments);
  // A trap may follow.
  std::fflush(stdout);
}

// LLVM's code generator calls these by name.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)

__bf16 __truncsfbf2(float x) {
  const auto bits = std::bit_cast<uint32_t>(x);
  constexpr uint32_t kQuiet = 1 << 22;
  const uint32_t rounded =
      std::isnan(x) ? bits | kQuiet : bits + 0x7fff + (bits >> 16 & 1);
  return std::bit_cast<__bf16>(static_cast<uint16_t>(rounded >> 16));
}

// Through a float that is rounded to odd, which makes rounding twice harmless.
__bf16 __truncdfbf2(double x) {
  const auto nearest = static_cast<float>(x);
  auto bits = std::bit_cast<uint32_t>(nearest);
  if (std::abs(nearest) > std::abs(x)) --bits;
  if (nearest != x) bits |= 1;
  return __truncsfbf2(std::bit_cast<float>(bits));
}

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

}  // extern "C"

}  // namespace kiln::cpu
