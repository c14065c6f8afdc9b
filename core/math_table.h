// What a target tells the legalizer about math.

#ifndef KILN_CORE_MATH_TABLE_H_
#define KILN_CORE_MATH_TABLE_H_

#include <string>
#include <string_view>
#include <vector>

namespace kiln {

// A set of floating-point types.
enum FloatTypes : unsigned {
  kNoFloats = 0,
  kHalf = 1,
  kBfloat = 2,
  kFloat = 4,
  kDouble = 8,
  kAllFloats = kHalf | kBfloat | kFloat | kDouble,
};

// A function for which LLVM's code generator is not good enough for some type.
struct MathRule {
  // The intrinsic's, without "llvm." and its types; "fmod" for frem.
  std::string_view name;
  // Where LLVM's code is as accurate as the device library's.
  unsigned accurate = kNoFloats;
  // Where LLVM has less accurate code, which the flag `afn` allows.
  unsigned approximate = kNoFloats;
  // LLVM's code takes no vectors.
  bool scalars_only = false;
};

struct MathTable {
  // A function without a rule is left to LLVM for all types.
  std::vector<MathRule> rules;

  // The device library's symbol for the C function `name` ("exp", "erf", or
  // "powi" for an int exponent), on a double or else a float. Null for a target
  // whose runtime has a C library.
  std::string (*symbol)(std::string_view name, bool is_double,
                        bool may_approximate) = nullptr;

  // Whether LLVM converts between floats and integers of more than 64 bits.
  bool converts_wide_integers = true;

  // Whether LLVM has fptrunc.round from float to half.
  bool rounds_float_to_half = false;
};

}  // namespace kiln

#endif  // KILN_CORE_MATH_TABLE_H_
