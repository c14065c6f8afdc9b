// The arithmetic of both vendors' matrix instructions.

#ifndef KILN_TESTS_INTERPRETER_MATRIX_H_
#define KILN_TESTS_INTERPRETER_MATRIX_H_

#include <array>
#include <cstdint>
#include <optional>

#include "tests/interpreter/floats.h"

namespace kiln::interpreter {

struct Element {
  // `word` holds several, the first in its low bits.
  double Read(uint32_t word, int index) const {
    const uint64_t raw = word >> index * bits & ((uint64_t{1} << bits) - 1);
    if (format) return Floats{*format}.ToDouble(raw);
    const int64_t sign = is_signed ? int64_t{1} << (bits - 1) : 0;
    return static_cast<double>((static_cast<int64_t>(raw) ^ sign) - sign);
  }

  // An integer wraps.
  uint32_t Write(double value) const {
    return format ? Floats{*format}.FromDouble(value)
                  : static_cast<int64_t>(value);
  }

  int bits = 32;
  // None for an integer.
  std::optional<FloatFormat> format;
  bool is_signed = true;
};

// The rows of A, or the columns of B, filled up with zeros.
using Factor = std::array<std::array<double, 64>, 16>;

// In doubles, so it is exact where the hardware's order of rounding is unknown.
inline double Dot(const Factor& a, int row, const Factor& b, int column) {
  double sum = 0;
  for (size_t k = 0; k < a[row].size(); ++k) sum += a[row][k] * b[column][k];
  return sum;
}

}  // namespace kiln::interpreter

#endif  // KILN_TESTS_INTERPRETER_MATRIX_H_
