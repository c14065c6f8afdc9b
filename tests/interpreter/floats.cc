#include "tests/interpreter/floats.h"

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APSInt.h"

namespace kiln::interpreter {
namespace {

using llvm::APFloat;

const llvm::fltSemantics& Semantics(FloatFormat format) {
  constexpr std::array kSemantics = {
      APFloat::S_IEEEhalf,       APFloat::S_BFloat,
      APFloat::S_IEEEsingle,     APFloat::S_IEEEdouble,
      APFloat::S_Float8E4M3FN,   APFloat::S_Float8E5M2,
      APFloat::S_Float8E4M3FNUZ, APFloat::S_Float8E5M2FNUZ};
  return APFloat::EnumToSemantics(kSemantics[static_cast<int>(format)]);
}

llvm::RoundingMode Mode(const Floats& floats) {
  constexpr std::array kModes = {
      APFloat::rmNearestTiesToEven, APFloat::rmTowardZero,
      APFloat::rmTowardPositive, APFloat::rmTowardNegative,
      APFloat::rmNearestTiesToAway};
  return kModes[static_cast<int>(floats.rounding)];
}

APFloat Raw(const Floats& floats, uint64_t bits) {
  return {Semantics(floats.format),
          llvm::APInt(floats.Bits(), bits, /*isSigned=*/false,
                      /*implicitTrunc=*/true)};
}

APFloat In(const Floats& floats, uint64_t bits) {
  return Raw(floats, floats.flush_inputs ? floats.Flush(bits) : bits);
}

// Rounds a value of any format.
uint64_t Out(const Floats& floats, APFloat value) {
  bool inexact = false;
  if (&value.getSemantics() != &Semantics(floats.format)) {
    value.convert(Semantics(floats.format), Mode(floats), &inexact);
  }
  if (value.isSignaling()) value = value.makeQuiet();
  const uint64_t bits = value.bitcastToAPInt().getZExtValue();
  return floats.flush_outputs ? floats.Flush(bits) : bits;
}

template <auto kOperation>
uint64_t Binary(const Floats& floats, uint64_t a, uint64_t b) {
  APFloat value = In(floats, a);
  (value.*kOperation)(In(floats, b), Mode(floats));
  return Out(floats, value);
}

APFloat Quad(double value) {
  APFloat quad(value);
  bool inexact = false;
  quad.convert(APFloat::IEEEquad(), APFloat::rmTowardZero, &inexact);
  return quad;
}

}  // namespace

int Floats::Bits() const {
  constexpr std::array kBits = {16, 16, 32, 64, 8, 8, 8, 8};
  return kBits[static_cast<int>(format)];
}

double Floats::Largest() const {
  return APFloat::getLargest(Semantics(format)).convertToDouble();
}

bool Floats::IsNan(uint64_t a) const { return Raw(*this, a).isNaN(); }

bool Floats::IsSignaling(uint64_t a) const {
  return Raw(*this, a).isSignaling();
}

bool Floats::IsDenormal(uint64_t a) const { return Raw(*this, a).isDenormal(); }

uint64_t Floats::Flush(uint64_t a) const {
  return a & (IsDenormal(a) ? SignBit() : SignBit() * 2 - 1);
}

uint64_t Floats::Add(uint64_t a, uint64_t b) const {
  return Binary<&APFloat::add>(*this, a, b);
}

uint64_t Floats::Subtract(uint64_t a, uint64_t b) const {
  return Binary<&APFloat::subtract>(*this, a, b);
}

uint64_t Floats::Multiply(uint64_t a, uint64_t b) const {
  return Binary<&APFloat::multiply>(*this, a, b);
}

uint64_t Floats::Divide(uint64_t a, uint64_t b) const {
  return Binary<&APFloat::divide>(*this, a, b);
}

uint64_t Floats::Fma(uint64_t a, uint64_t b, uint64_t c) const {
  APFloat value = In(*this, a);
  value.fusedMultiplyAdd(In(*this, b), In(*this, c), Mode(*this));
  return Out(*this, value);
}

uint64_t Floats::Sqrt(uint64_t a) const {
  const double square = ToDouble(a);
  const double nearest = std::sqrt(square);
  APFloat root = Quad(nearest);
  // A quad holds the product exactly. One step towards the true root tells
  // every rounding mode on which side that lies.
  if (root.isFiniteNonZero() && root * root != Quad(square)) {
    root.next(/*nextDown=*/root * root > Quad(square));
  }
  return Out(*this, root);
}

uint64_t Floats::Scale(uint64_t a, int exponent) const {
  return Out(*this, scalbn(In(*this, a), exponent, Mode(*this)));
}

uint64_t Floats::RoundToIntegral(uint64_t a) const {
  APFloat value = In(*this, a);
  value.roundToIntegral(Mode(*this));
  return Out(*this, value);
}

double Floats::ToDouble(uint64_t a) const {
  return std::bit_cast<double>(Floats{FloatFormat::kF64}.Convert(*this, a));
}

uint64_t Floats::FromDouble(double value) const {
  return Out(*this, APFloat(value));
}

uint64_t Floats::Convert(const Floats& source, uint64_t a) const {
  return Out(*this, In(source, a));
}

uint64_t Floats::FromInteger(uint64_t value, bool is_signed) const {
  APFloat result(Semantics(format));
  result.convertFromAPInt(llvm::APInt(64, value), is_signed, Mode(*this));
  return Out(*this, result);
}

uint64_t Floats::ToInteger(uint64_t a, int bits, bool is_signed) const {
  llvm::APSInt result(bits, /*isUnsigned=*/!is_signed);
  bool exact = false;
  In(*this, a).convertToInteger(result, Mode(*this), &exact);
  return result.extOrTrunc(64).getZExtValue();
}

}  // namespace kiln::interpreter
