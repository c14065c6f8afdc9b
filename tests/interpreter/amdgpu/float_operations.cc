#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <span>

#include "tests/interpreter/amdgpu/division.h"
#include "tests/interpreter/amdgpu/operand.h"
#include "tests/interpreter/amdgpu/operations.h"
#include "tests/interpreter/floats.h"

namespace kiln::interpreter::amdgpu {
namespace {

using enum Flag;
using enum FloatFormat;
using enum Rounding;

Floats Byte(const Lane& x) { return {static_cast<FloatFormat>(x.immediate)}; }

Floats Rounded(Floats floats, Rounding rounding) {
  floats.rounding = rounding;
  return floats;
}

Floats Flushing(Floats floats) {
  floats.flush_inputs = floats.flush_outputs = true;
  return floats;
}

Int Compare(Lane& x) {
  const double a = x.in.ToDouble(x.a);
  const double b = x.in.ToDouble(x.b);
  return x.immediate & (a < b    ? kLess
                        : a > b  ? kGreater
                        : a == b ? kEqual
                                 : kUnordered);
}

// The mask's bits are the two NaNs, and then from -infinity to +infinity.
Int HasClass(Lane& x) {
  const Floats floats{x.in.format};
  if (floats.IsNan(x.a)) return x.b & (floats.IsSignaling(x.a) ? 1 : 2);
  const double value = floats.ToDouble(x.a);
  const int rank = value == 0               ? 0
                   : floats.IsDenormal(x.a) ? 1
                   : std::isinf(value)      ? 3
                                            : 2;
  return x.b >> (std::signbit(value) ? 5 - rank : 6 + rank) & 1;
}

// Which NaNs win over a number in a minimum or a maximum.
enum Nans : uint8_t { kSignalingIfIeee, kNoNan, kAnyNan };

template <Nans kWinning>
Int Extreme(const Lane& x, Int a, Int b, bool greatest) {
  const Floats& floats = x.out;
  for (const Int each : {a, b}) {
    if (kWinning == kAnyNan ? floats.IsNan(each)
                            : kWinning == kSignalingIfIeee && x.mode.IsIeee() &&
                                  floats.IsSignaling(each)) {
      return floats.Convert(floats, each);
    }
  }
  const double first = floats.ToDouble(a);
  const double second = floats.ToDouble(b);
  const bool is_less = first == second ? std::signbit(first) : first < second;
  const bool takes_first =
      std::isnan(second) || (!std::isnan(first) && is_less != greatest);
  return floats.FromDouble(takes_first ? first : second);
}

template <Nans kWinning, bool kGreatest>
Int OfTwo(Lane& x) {
  return Extreme<kWinning>(x, x.a, x.b, kGreatest);
}

template <Nans kWinning, bool kFirstGreatest, bool kSecondGreatest>
Int OfThree(Lane& x) {
  return Extreme<kWinning>(x, OfTwo<kWinning, kFirstGreatest>(x), x.c,
                           kSecondGreatest);
}

constexpr bool kMin = false;
constexpr bool kMax = true;

template <Nans kWinning>
Int Median(Lane& x) {
  if (x.in.IsNan(x.a) || x.in.IsNan(x.b) || x.in.IsNan(x.c)) {
    return OfThree<kWinning, kMin, kMin>(x);
  }
  return Extreme<kWinning>(x, OfTwo<kWinning, kMin>(x),
                           OfThree<kWinning, kMax, kMin>(x), kMax);
}

// Rounds twice, and knows no denormals.
Int Mad(const Floats& mode, Int a, Int b, Int c) {
  const Floats floats = Flushing(mode);
  return floats.Add(floats.Multiply(a, b), c);
}

// Each source is an f16 or an f32, and the arithmetic is that of f32.
template <bool kFused>
Int Mix(Lane& x) {
  const Floats single = x.mode.Of(kF32);
  const auto widen = [&](Int value, int source) {
    return single.Convert(x.mode.Of(FormatOf(x.types[source])), value);
  };
  const Int a = widen(x.a, 0);
  const Int b = widen(x.b, 1);
  const Int c = widen(x.c, 2);
  return x.out.Convert(single,
                       kFused ? single.Fma(a, b, c) : Mad(single, a, b, c));
}

// Zero times anything is zero.
bool HasZeroFactor(const Lane& x) {
  return x.in.ToDouble(x.a) == 0 || x.in.ToDouble(x.b) == 0;
}

Int LegacyFma(Lane& x) {
  return HasZeroFactor(x) ? x.c : x.out.Fma(x.a, x.b, x.c);
}

Int Dot(const Lane& x, FloatFormat format) {
  const Floats half{format};
  double sum = x.out.ToDouble(x.c);
  for (const int shift : {0, 16}) {
    sum += half.ToDouble(x.a >> shift) * half.ToDouble(x.b >> shift);
  }
  return x.out.FromDouble(sum);
}

// The hardware is within one unit of the last place. This rounds to nearest.
// In f32, these instructions know no denormals.
template <typename Exact>
Int Approximate(const Lane& x, Exact exact) {
  Floats floats = Rounded(x.out, kNearestEven);
  if (floats.format == kF32) floats = Flushing(floats);
  return floats.FromDouble(exact(floats.ToDouble(x.a)));
}

// sin(2 pi (a + quarters / 4)), exact at each quarter.
Int Sine(const Lane& x, int quarters) {
  double turns = x.in.ToDouble(x.a);
  if (!std::isfinite(turns)) return x.out.FromDouble(turns * 0);
  if (turns == 0 && quarters == 0) return x.out.FromDouble(turns);
  if (x.mode.generation == 9 && std::abs(turns) > 256) turns = 0;
  int quadrant = 0;
  const double angle =
      std::remquo(turns, 0.25, &quadrant) * 2 * std::numbers::pi;
  quadrant += quarters;
  const double value = (quadrant & 1) == 0 ? std::sin(angle) : std::cos(angle);
  return x.out.FromDouble(((quadrant & 2) == 0 ? value : -value) + 0.0);
}

Int Integral(const Lane& x, Rounding rounding) {
  return Rounded(x.out, rounding).RoundToIntegral(x.a);
}

// Always below 1.
Int Fraction(Lane& x) {
  const Int fraction = x.out.Subtract(x.a, Integral(x, kDown));
  return fraction == x.out.FromDouble(1) ? fraction - 1 : fraction;
}

Int Mantissa(Lane& x) {
  int exponent = 0;
  return x.out.FromDouble(std::frexp(x.in.ToDouble(x.a), &exponent));
}

Int Exponent(Lane& x) {
  int exponent = 0;
  return std::isfinite(std::frexp(x.in.ToDouble(x.a), &exponent)) ? exponent
                                                                  : 0;
}

Int ToInteger(const Lane& x, Int value, Rounding rounding, Type type) {
  return static_cast<int64_t>(
      Rounded(x.in, rounding)
          .ToInteger(value, type.bits, type.kind == Type::kSigned));
}

Int FromInteger(const Lane& x, Int value) {
  return x.out.FromInteger(value, /*is_signed=*/true);
}

Int Pack(const Lane& x, const Floats& half) {
  return half.Convert(x.in, x.b) << 16 | half.Convert(x.in, x.a);
}

Int PackIntegers(const Lane& x, Type type) {
  return (ToInteger(x, x.b, kTowardZero, type) & 0xffff) << 16 |
         (ToInteger(x, x.a, kTowardZero, type) & 0xffff);
}

constexpr Operation kOperations[] = {
    // Comparisons.
    {"s_cmp_f{16,32}", "= T T", Compare, kNonZero},
    {"v_cmp_f{16,32,64}", "m = T T", Compare, kNonZero},
    {"v_cmp_class_f{16,32,64}", "m = T S", HasClass, kNonZero},

    // Sums and products.
    {"{s,v}_add_f{16,32,64}", "T = T T", KILN_LANE(x.out.Add(x.a, x.b))},
    {"{s,v}_sub_f{16,32}", "T = T T", KILN_LANE(x.out.Subtract(x.a, x.b))},
    {"v_subrev_f{16,32}", "T = T T", KILN_LANE(x.out.Subtract(x.b, x.a))},
    {"{s,v}_mul_f{16,32,64}", "T = T T", KILN_LANE(x.out.Multiply(x.a, x.b))},
    {"v_mul_{legacy,dx9_zero}_f32", "T = T T",
     KILN_LANE(HasZeroFactor(x) ? 0 : x.out.Multiply(x.a, x.b))},
    {"v_fma_f{16,32,64} v_fma_legacy_f16 {s,v}_fma{ak,mk}_f{16,32}",
     "T = T T T", KILN_LANE(x.out.Fma(x.a, x.b, x.c))},
    {"v_fma_{legacy,dx9_zero}_f32", "T = T T T", LegacyFma},
    {"v_fmac_{legacy,dx9_zero}_f32", "T = T T @", LegacyFma},
    {"v_mad_legacy_f32", "T = T T T",
     KILN_LANE(HasZeroFactor(x) ? Mad(x.out, 0, 0, x.c)
                                : Mad(x.out, x.a, x.b, x.c))},
    {"{s,v}_fmac_f{16,32,64}", "T = T T @",
     KILN_LANE(x.out.Fma(x.a, x.b, x.c))},
    {"v_mad{,ak,mk}_f{16,32} v_mad_legacy_f16", "T = T T T",
     KILN_LANE(Mad(x.out, x.a, x.b, x.c))},
    {"v_mac_f{16,32}", "T = T T @", KILN_LANE(Mad(x.out, x.a, x.b, x.c))},
    {"v_fma_mix{_f32,lo_f16,hi_f16}", "T = f32 f32 f32", Mix<true>},
    {"v_mad_mix{_f32,lo_f16,hi_f16}", "T = f32 f32 f32", Mix<false>},
    {"v_dot2_f32_f16", "D = u32 u32 D", KILN_LANE(Dot(x, kF16))},
    {"v_dot2{c,acc}_f32_f16", "D = u32 u32 @", KILN_LANE(Dot(x, kF16))},
    {"v_ldexp_f16", "T = T i16", KILN_LANE(x.out.Scale(x.a, x.b))},
    {"v_ldexp_f{32,64}", "T = T i32", KILN_LANE(x.out.Scale(x.a, x.b))},

    // The least and the greatest.
    {"{s,v}_min_f{16,32,64}", "T = T T", OfTwo<kSignalingIfIeee, kMin>},
    {"{s,v}_max_f{16,32,64}", "T = T T", OfTwo<kSignalingIfIeee, kMax>},
    {"v_min3_f{16,32}", "T = T T T", OfThree<kSignalingIfIeee, kMin, kMin>},
    {"v_max3_f{16,32}", "T = T T T", OfThree<kSignalingIfIeee, kMax, kMax>},
    {"v_minmax_f{16,32}", "T = T T T", OfThree<kSignalingIfIeee, kMin, kMax>},
    {"v_maxmin_f{16,32}", "T = T T T", OfThree<kSignalingIfIeee, kMax, kMin>},
    {"v_med3_f{16,32}", "T = T T T", Median<kSignalingIfIeee>},
    {"{s,v}_min_num_f{16,32,64}", "T = T T", OfTwo<kNoNan, kMin>},
    {"{s,v}_max_num_f{16,32,64}", "T = T T", OfTwo<kNoNan, kMax>},
    {"v_min3_num_f{16,32}", "T = T T T", OfThree<kNoNan, kMin, kMin>},
    {"v_max3_num_f{16,32}", "T = T T T", OfThree<kNoNan, kMax, kMax>},
    {"v_minmax_num_f{16,32}", "T = T T T", OfThree<kNoNan, kMin, kMax>},
    {"v_maxmin_num_f{16,32}", "T = T T T", OfThree<kNoNan, kMax, kMin>},
    {"v_med3_num_f{16,32}", "T = T T T", Median<kNoNan>},
    {"{s,v}_minimum_f{16,32,64}", "T = T T", OfTwo<kAnyNan, kMin>},
    {"{s,v}_maximum_f{16,32,64}", "T = T T", OfTwo<kAnyNan, kMax>},
    {"v_minimum3_f{16,32}", "T = T T T", OfThree<kAnyNan, kMin, kMin>},
    {"v_maximum3_f{16,32}", "T = T T T", OfThree<kAnyNan, kMax, kMax>},
    {"v_minimummaximum_f{16,32}", "T = T T T", OfThree<kAnyNan, kMin, kMax>},
    {"v_maximumminimum_f{16,32}", "T = T T T", OfThree<kAnyNan, kMax, kMin>},

    // Parts of a number.
    {"{s,v}_trunc_f{16,32,64}", "T = T", KILN_LANE(Integral(x, kTowardZero))},
    {"{s,v}_floor_f{16,32,64}", "T = T", KILN_LANE(Integral(x, kDown))},
    {"{s,v}_ceil_f{16,32,64}", "T = T", KILN_LANE(Integral(x, kUp))},
    {"{s,v}_rndne_f{16,32,64}", "T = T", KILN_LANE(Integral(x, kNearestEven))},
    {"v_fract_f{16,32,64}", "T = T", Fraction},
    {"v_frexp_mant_f{16,32,64}", "T = T", Mantissa},
    {"v_frexp_exp_{i16_f16,i32_f32,i32_f64}", "D = T", Exponent},

    // Division, roots and the transcendental functions.
    {"v_{,s_}rcp_f{16,32,64} v_rcp_iflag_f32", "T = T",
     KILN_LANE(Approximate(x, [](double a) { return 1 / a; }))},
    {"v_{,s_}sqrt_f{16,32,64}", "T = T",
     KILN_LANE(Approximate(x, [](double a) { return std::sqrt(a); }))},
    {"v_{,s_}rsq_f{16,32,64}", "T = T",
     KILN_LANE(Approximate(x, [](double a) { return 1 / std::sqrt(a); }))},
    {"v_{,s_}exp_f{16,32}", "T = T",
     KILN_LANE(Approximate(x, [](double a) { return std::exp2(a); }))},
    {"v_{,s_}log_f{16,32}", "T = T",
     KILN_LANE(Approximate(x, [](double a) { return std::log2(a); }))},
    {"v_sin_f{16,32}", "T = T", KILN_LANE(Sine(x, 0))},
    {"v_cos_f{16,32}", "T = T", KILN_LANE(Sine(x, 1))},
    {"v_div_scale_f{32,64}", "T m = T T T", ScaleForDivision, kComputed},
    {"v_div_fmas_f{32,64}", "T = T T T vcc", FinishDivision},
    {"v_div_fixup_f{16,32,64} v_div_fixup_legacy_f16", "T = T T T",
     FixUpDivision},
    {"v_trig_preop_f64", "T = T u32", SegmentOfTwoOverPi},

    // Conversions.
    {"{s,v}_cvt_{f16_f32,f32_f16,f64_f32}", "D = T",
     KILN_LANE(x.out.Convert(x.in, x.a))},
    {"v_cvt_f32_f64", "D = T",
     KILN_LANE(Rounded(x.out, x.in.rounding).Convert(x.in, x.a))},
    {"s_cvt_hi_f32_f16", "D = u32",
     KILN_LANE(x.out.Convert(x.mode.Of(kF16), x.a >> 16))},
    {"v_cvt_f32_bf16", "D = T", KILN_LANE(x.a << 16)},
    {"{s,v}_cvt_{i,u}32_f{32,64} v_cvt_{i,u}16_f16", "D = T",
     KILN_LANE(ToInteger(x, x.a, kTowardZero, x.result))},
    {"v_cvt_{flr,floor}_i32_f32", "D = T",
     KILN_LANE(ToInteger(x, x.a, kDown, x.result))},
    {"v_cvt_{rpi,nearest}_i32_f32", "D = T",
     KILN_LANE(
         ToInteger(x, x.in.Add(x.a, x.in.FromDouble(0.5)), kDown, x.result))},
    {"{s,v}_cvt_f{32,64}_{i,u}32 v_cvt_f16_{i,u}16", "D = T",
     KILN_LANE(FromInteger(x, x.a))},
    {"v_cvt_f32_ubyte0", "T = u32", KILN_LANE(FromInteger(x, x.a & 255))},
    {"v_cvt_f32_ubyte1", "T = u32", KILN_LANE(FromInteger(x, x.a >> 8 & 255))},
    {"v_cvt_f32_ubyte2", "T = u32", KILN_LANE(FromInteger(x, x.a >> 16 & 255))},
    {"v_cvt_f32_ubyte3", "T = u32", KILN_LANE(FromInteger(x, x.a >> 24))},
    {"v_pack_b32_f16", "D = T T",
     KILN_LANE(x.in.flush_inputs ? x.in.Flush(x.b) << 16 | x.in.Flush(x.a)
                                 : x.b << 16 | x.a)},
    {"v_cvt_pk_i16_f32", "u32 = T T",
     KILN_LANE(PackIntegers(x, {Type::kSigned, 16}))},
    {"v_cvt_pk_u16_f32", "u32 = T T",
     KILN_LANE(PackIntegers(x, {Type::kUnsigned, 16}))},
    {"v_cvt_pk_{fp8,bf8}_f32", "u16 = T T",
     KILN_LANE(Byte(x).Convert(x.in, x.b) << 8 | Byte(x).Convert(x.in, x.a))},
    {"v_cvt_pk_f32_{fp8,bf8}", "u64 = u16",
     KILN_LANE(Floats().Convert(Byte(x), x.a >> 8) << 32 |
               Floats().Convert(Byte(x), x.a))},
    {"v_cvt_pk_f16_f32", "u32 = T T", KILN_LANE(Pack(x, x.mode.Of(kF16)))},
    {"v_cvt_pk_bf16_f32", "u32 = T T", KILN_LANE(Pack(x, {kBf16}))},
    {"{s,v}_cvt_{pkrtz,pk_rtz}_f16_f32", "u32 = T T",
     KILN_LANE(Pack(x, Rounded(x.mode.Of(kF16), kTowardZero)))},
};

}  // namespace

std::span<const Operation> FloatOperations() { return kOperations; }

}  // namespace kiln::interpreter::amdgpu
