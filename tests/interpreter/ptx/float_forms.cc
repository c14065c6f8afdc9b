// Floating-point arithmetic and conversions. An approximate instruction gives
// the nearest value, but for the special cases that the manual lists.

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "tests/interpreter/floats.h"
#include "tests/interpreter/ptx/forms.h"

namespace kiln::interpreter::ptx {
namespace {

using In = const Sources&;

Floats Mode(In in) {
  const bool flush = in.op->Has("ftz");
  return {in.type.format, in.op->rounding, flush, flush};
}

// The "canonical NaN".
uint64_t Nan(const Floats& floats) { return floats.SignBit() - 1; }

// Applies .sat, .relu and .satfinite. Only a double keeps a NaN's payload.
Int Finish(In in, uint64_t bits) {
  const Floats floats{in.type.format};
  if (floats.IsNan(bits)) {
    if (in.op->Has("sat")) return 0;
    return floats.format == FloatFormat::kF64 ? bits : Nan(floats);
  }
  if (in.op->Has("sat") || in.op->Has("relu")) {
    if ((bits & floats.SignBit()) != 0) return 0;
    if (in.op->Has("sat")) return std::min(bits, floats.FromDouble(1));
  }
  if (in.op->Has("satfinite") && std::isinf(floats.ToDouble(bits))) --bits;
  return bits;
}

template <auto kOperation>
Int Binary(In in) {
  return Finish(in, (Mode(in).*kOperation)(in.a, in.b));
}

Int Fma(In in) { return Finish(in, Mode(in).Fma(in.a, in.b, in.c)); }

// For the forms whose first `kNarrow` operands have 16 bits.
template <Pure kOperation, int kNarrow>
Int Mixed(In in) {
  Sources wide = in;
  const Floats narrow{in.op->types[1].format};
  wide.a = Floats{}.Convert(narrow, in.a);
  if (kNarrow > 1) wide.b = Floats{}.Convert(narrow, in.b);
  return kOperation(wide);
}

Int Flushed(In in, Int bits) {
  return in.op->Has("ftz") ? Mode(in).Flush(bits) : bits;
}

// As with abs, the manual does not promise that only a NaN's sign changes.
Int Negate(In in) { return Finish(in, Flushed(in, in.a ^ Mode(in).SignBit())); }

Int Absolute(In in) {
  if (in.type.Bits() == 64 && Mode(in).IsNan(in.a)) return in.a;
  return Finish(in, Flushed(in, in.a & ~Mode(in).SignBit()));
}

Int CopySign(In in) {
  const uint64_t sign = Mode(in).SignBit();
  return (in.a & sign) | (in.b & ~sign);
}

Int MinOrMax(In in) {
  const Floats floats = Mode(in);
  const uint64_t sign = floats.SignBit();
  // Orders -0 before +0.
  const auto key = [sign](Int x) { return (x & sign) != 0 ? ~(x ^ sign) : x; };
  const Int operands[] = {in.a, in.b, in.c};
  Int best = Nan(floats);
  for (Int x : absl::MakeSpan(operands, in.count)) {
    x = Flushed(in, in.op->Has("abs") ? x & ~sign : x);
    if (floats.IsNan(x)) {
      if (in.op->Has("NaN")) return Nan(floats);
    } else if (floats.IsNan(best) ||
               (key(x) < key(best)) == in.op->Has("min")) {
      best = x;
    }
  }
  const bool takes_sign = in.op->Has("xorsign") && !floats.IsNan(best);
  return takes_sign ? best | ((in.a ^ in.b) & sign) : best;
}

Int Reciprocal(In in) {
  const Floats floats = Mode(in);
  return Finish(in, floats.Divide(floats.FromDouble(1), in.a));
}

// It multiplies by the reciprocal, which is 0 for a large divisor.
Int DivideApproximately(In in) {
  const Floats floats = Mode(in);
  return Finish(in, std::abs(floats.ToDouble(in.b)) > 0x1p126
                        ? floats.Multiply(in.a, in.b & floats.SignBit())
                        : floats.Divide(in.a, in.b));
}

template <double (*kFunction)(double)>
Int Approximate(In in) {
  const Floats floats = Mode(in);
  return Finish(in, floats.FromDouble(kFunction(floats.ToDouble(in.a))));
}

double ReciprocalRoot(double x) { return 1 / std::sqrt(x); }

// These read and write only the upper half of a double.
template <Pure kOperation>
Int Coarse(In in) {
  constexpr uint64_t kUpperHalf = 0xffff'ffff'0000'0000;
  const Floats floats = Mode(in);
  Sources upper = in;
  if (!floats.IsNan(in.a)) upper.a &= kUpperHalf;
  const Int result = kOperation(upper);
  return (floats.IsNan(result) ? Nan(floats) : result) & kUpperHalf;
}

Int Test(In in) {
  const Floats floats = Mode(in);
  const double x = floats.ToDouble(in.a);
  const bool denormal = floats.IsDenormal(in.a);
  // Zero counts as normal.
  return Int{in.op->Has("finite")       ? std::isfinite(x)
             : in.op->Has("infinite")   ? std::isinf(x)
             : in.op->Has("number")     ? !std::isnan(x)
             : in.op->Has("notanumber") ? std::isnan(x)
             : in.op->Has("normal")     ? std::isfinite(x) && !denormal
                                        : denormal};
}

// In a cvt, .ftz applies to f32 alone.
Floats Side(In in, int which) {
  const FloatFormat format = in.op->types[which].format;
  const bool flush = in.op->Has("ftz") && format == FloatFormat::kF32;
  return {format, in.op->rounding, flush, flush};
}

Int FloatToFloat(In in) {
  return Finish(in, Side(in, 0).Convert(Side(in, 1), in.a));
}

Int FloatsToPair(In in) {
  Sources second = in;
  second.a = in.b;
  return FloatToFloat(in) << 16 | FloatToFloat(second);
}

Int FloatsToBytes(In in) {
  const Floats byte = Side(in, 0);
  const auto convert = [&](Int bits) {
    const double value = Side(in, 1).ToDouble(bits);
    return byte.FromDouble(std::clamp(value, -byte.Largest(), byte.Largest()));
  };
  return convert(in.a) << 8 | convert(in.b);
}

Int BytesToHalves(In in) {
  return Side(in, 0).Convert(Side(in, 1), in.a >> 8) << 16 |
         Side(in, 0).Convert(Side(in, 1), in.a);
}

Int FloatToWhole(In in) {
  Sources whole = in;
  whole.a = Side(in, 1).RoundToIntegral(in.a);
  return FloatToFloat(whole);
}

Int IntegerToFloat(In in) {
  return Finish(in, Side(in, 0).FromInteger(in.a, in.op->types[1].IsSigned()));
}

Int FloatToInteger(In in) {
  const Floats source = Side(in, 1);
  const int bits = in.type.Bits();
  if (source.IsNan(in.a) && (source.Bits() == 64 || bits == 64)) {
    return Int{1} << (bits - 1);
  }
  return source.ToInteger(in.a, bits, in.type.IsSigned());
}

constexpr Pure kAdd = Binary<&Floats::Add>;
constexpr Pure kSubtract = Binary<&Floats::Subtract>;
constexpr Pure kMultiply = Binary<&Floats::Multiply>;

Int AddSubOrMul(In in) {
  return (in.op->Has("add")   ? kAdd
          : in.op->Has("sub") ? kSubtract
                              : kMultiply)(in);
}

Int Sqrt(In in) { return Finish(in, Mode(in).Sqrt(in.a)); }

constexpr Form kForms[] = {
    {"add|sub|mul ROUND? ftz? sat? f32", "ttt", AddSubOrMul},
    {"add|sub|mul ROUND? ftz? f32x2", "ttt", AddSubOrMul},
    {"add|sub|mul ROUND? f64", "ttt", AddSubOrMul},
    {"add|sub|mul rn? ftz? sat? HALF", "ttt", AddSubOrMul},
    {"add|sub|mul rn? BFLOAT", "ttt", AddSubOrMul},
    {"add|sub ROUND? sat? f32 f16|bf16", "tst", Mixed<AddSubOrMul, 1>},
    {"fma|mad ROUND ftz? sat? f32", "tttt", Fma},
    {"fma ROUND ftz? f32x2", "tttt", Fma},
    {"fma|mad ROUND f64", "tttt", Fma},
    {"fma rn ftz? sat|relu? HALF", "tttt", Fma},
    {"fma rn relu? BFLOAT", "tttt", Fma},
    {"fma ROUND sat? f32 f16|bf16", "tsst", Mixed<Fma, 2>},
    {"div ROUND|full ftz? f32", "ttt", Binary<&Floats::Divide>},
    {"div ROUND f64", "ttt", Binary<&Floats::Divide>},
    {"div approx ftz? f32", "ttt", DivideApproximately},
    {"rcp ROUND|approx ftz? f32", "tt", Reciprocal},
    {"rcp ROUND f64", "tt", Reciprocal},
    {"rcp approx ftz f64", "tt", Coarse<Reciprocal>},
    {"sqrt ROUND|approx ftz? f32", "tt", Sqrt},
    {"sqrt ROUND f64", "tt", Sqrt},
    {"rsqrt approx ftz? f32", "tt", Approximate<ReciprocalRoot>},
    {"rsqrt approx f64", "tt", Approximate<ReciprocalRoot>},
    {"rsqrt approx ftz f64", "tt", Coarse<Approximate<ReciprocalRoot>>},
    {"sin approx ftz? f32", "tt", Approximate<std::sin>},
    {"cos approx ftz? f32", "tt", Approximate<std::cos>},
    {"lg2 approx ftz? f32", "tt", Approximate<std::log2>},
    {"ex2 approx f32|HALF", "tt", Approximate<std::exp2>},
    {"ex2 approx ftz f32|BFLOAT", "tt", Approximate<std::exp2>},
    {"tanh approx f32|HALF|BFLOAT", "tt", Approximate<std::tanh>},

    {"neg ftz? f32|HALF", "tt", Negate},
    {"neg f64|BFLOAT", "tt", Negate},
    {"abs ftz? f32|HALF", "tt", Absolute},
    {"abs f64|BFLOAT", "tt", Absolute},
    {"copysign f32|f64", "ttt", CopySign},
    {"min|max ftz? NaN? xorsign abs f32|HALF", "ttt", MinOrMax},
    {"min|max ftz? NaN? abs? f32", "ttt?t", MinOrMax},
    {"min|max ftz? NaN? HALF", "ttt", MinOrMax},
    {"min|max NaN? xorsign? abs? BFLOAT", "ttt", MinOrMax},
    {"min|max f64", "ttt", MinOrMax},
    {"testp finite|infinite|number|notanumber|normal|subnormal f32|f64", "pt",
     Test},

    {"cvt ROUND? ftz? sat? FLOAT FLOAT", "ts", FloatToFloat},
    {"cvt rn|rz relu? satfinite? f16|bf16 f32", "ts", FloatToFloat},
    {"cvt rn|rz relu? satfinite? f16x2|bf16x2 f32", "tss", FloatsToPair},
    {"cvt rn satfinite e4m3x2|e5m2x2 f32", "tss", FloatsToBytes},
    {"cvt rn f16x2 e4m3x2|e5m2x2", "ts", BytesToHalves},
    {"cvt WHOLE ftz? sat? FLOAT FLOAT", "ts", FloatToWhole},
    {"cvt ROUND ftz? sat? FLOAT BYTE|INT", "ts", IntegerToFloat},
    {"cvt WHOLE ftz? sat? BYTE|INT FLOAT", "ts", FloatToInteger},
};

}  // namespace

absl::Span<const Form> FloatForms() { return kForms; }

}  // namespace kiln::interpreter::ptx
