// IEEE arithmetic on bit patterns, in any rounding and denormal mode.

#ifndef KILN_TESTS_INTERPRETER_FLOATS_H_
#define KILN_TESTS_INTERPRETER_FLOATS_H_

#include <cstdint>

namespace kiln::interpreter {

enum class FloatFormat : uint8_t {
  kF16,
  kBf16,
  kF32,
  kF64,
  kE4m3,
  kE5m2,
  kE4m3Fnuz,
  kE5m2Fnuz,
};

enum class Rounding : uint8_t {
  kNearestEven,
  kTowardZero,
  kUp,
  kDown,
  kNearestAway,
};

// A value lies in the low bits of a uint64_t; the others are ignored in an
// operand and zero in a result. Each operation rounds once. A NaN result is
// quiet, with the payload of a NaN operand if there is one.
struct Floats {
  FloatFormat format = FloatFormat::kF32;
  Rounding rounding = Rounding::kNearestEven;
  // Whether a denormal counts as the zero of its sign. A result is flushed
  // after it is rounded.
  bool flush_inputs = false;
  bool flush_outputs = false;

  int Bits() const;
  uint64_t SignBit() const { return uint64_t{1} << (Bits() - 1); }
  // The greatest finite value.
  double Largest() const;
  bool IsNan(uint64_t a) const;
  bool IsSignaling(uint64_t a) const;
  bool IsDenormal(uint64_t a) const;
  // Flushes whatever the mode.
  uint64_t Flush(uint64_t a) const;

  uint64_t Add(uint64_t a, uint64_t b) const;
  uint64_t Subtract(uint64_t a, uint64_t b) const;
  uint64_t Multiply(uint64_t a, uint64_t b) const;
  uint64_t Divide(uint64_t a, uint64_t b) const;
  // a * b + c
  uint64_t Fma(uint64_t a, uint64_t b, uint64_t c) const;
  uint64_t Sqrt(uint64_t a) const;
  // a * 2^exponent
  uint64_t Scale(uint64_t a, int exponent) const;
  uint64_t RoundToIntegral(uint64_t a) const;

  // Exact. For comparisons, and for functions that need only be close.
  double ToDouble(uint64_t a) const;
  uint64_t FromDouble(double value) const;
  // `source` says how to read `a`.
  uint64_t Convert(const Floats& source, uint64_t a) const;

  // A signed `value` must be extended to 64 bits.
  uint64_t FromInteger(uint64_t value, bool is_signed) const;
  // Rounds, clamps to the range of `bits`, and extends to 64 bits. NaN gives 0.
  uint64_t ToInteger(uint64_t a, int bits, bool is_signed) const;
};

}  // namespace kiln::interpreter

#endif  // KILN_TESTS_INTERPRETER_FLOATS_H_
