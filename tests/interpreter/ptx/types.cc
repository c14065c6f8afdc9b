#include "tests/interpreter/ptx/types.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace kiln::interpreter::ptx {
namespace {

using enum FloatFormat;

constexpr std::pair<absl::string_view, Type> kTypes[] = {
    {"pred", kPredicate},
    {"b8", {'b', 8}},
    {"b16", {'b', 16}},
    {"b32", {'b', 32}},
    {"b64", {'b', 64}},
    {"b128", {'b', 128}},
    {"u8", {'u', 8}},
    {"u16", {'u', 16}},
    {"u16x2", {'u', 16, 2}},
    {"u32", kU32},
    {"u64", kU64},
    {"s8", {'s', 8}},
    {"s16", {'s', 16}},
    {"s16x2", {'s', 16, 2}},
    {"s32", {'s', 32}},
    {"s64", {'s', 64}},
    {"f16", {'f', 16, 1, kF16}},
    {"f16x2", {'f', 16, 2, kF16}},
    {"bf16", {'f', 16, 1, kBf16}},
    {"bf16x2", {'f', 16, 2, kBf16}},
    {"f32", {'f', 32, 1, kF32}},
    {"f32x2", {'f', 32, 2, kF32}},
    {"e4m3", {'f', 8, 1, kE4m3}},
    {"e4m3x2", {'f', 8, 2, kE4m3}},
    {"e5m2", {'f', 8, 1, kE5m2}},
    {"e5m2x2", {'f', 8, 2, kE5m2}},
    {"f64", {'f', 64, 1, kF64}},
};

// No block reaches the shared memory of another.
constexpr std::pair<absl::string_view, Space> kSpaces[] = {
    {"global", Space::kGlobal},      {"shared", Space::kShared},
    {"shared::cta", Space::kShared}, {"shared::cluster", Space::kShared},
    {"const", Space::kConst},        {"local", Space::kLocal},
    {"param", Space::kParam},        {"param::entry", Space::kParam},
    {"param::func", Space::kParam},
};

template <typename T, int kSize>
std::optional<T> Find(const std::pair<absl::string_view, T> (&table)[kSize],
                      absl::string_view name) {
  for (const auto& [key, value] : table) {
    if (key == name) return value;
  }
  return std::nullopt;
}

}  // namespace

Int Type::Saturate(Int value) const {
  const Int most = Truncate(-1, IsSigned() ? Bits() - 1 : Bits());
  return std::clamp(value, IsSigned() ? ~most : 0, most);
}

std::optional<Type> FindType(absl::string_view name) {
  return Find(kTypes, name);
}

std::optional<Space> FindSpace(absl::string_view name) {
  return Find(kSpaces, name);
}

}  // namespace kiln::interpreter::ptx
