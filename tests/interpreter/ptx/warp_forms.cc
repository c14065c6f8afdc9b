// What threads do together, and the registers that tell them apart. block.cc
// decides when they meet.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <utility>

#include "tests/interpreter/ptx/forms.h"
#include "tests/interpreter/ptx/thread.h"

namespace kiln::interpreter::ptx {
namespace {

using Warp = const Members&;

Int Results(Int first, bool second) {
  return Truncate(first, 32) | Int{second} << kSecondResultBit;
}

Int Shuffle(Warp warp, int lane) {
  const Sources& in = warp.lanes[lane];
  const int b = in.b & 31;
  const int segment = in.c >> 8 & 31;
  const int limit = (lane & segment) | (in.c & 31 & ~segment);
  int source = in.op->Has("up")     ? lane - b
               : in.op->Has("down") ? lane + b
               : in.op->Has("bfly") ? lane ^ b
                                    : (lane & segment) | (b & ~segment);
  const bool in_range = in.op->Has("up") ? source >= limit : source <= limit;
  if (!in_range) source = lane;
  return Results(warp.Has(source) ? warp.lanes[source].a : kGarbage, in_range);
}

// The members whose first source is `value`.
uint32_t Having(Warp warp, Int value) {
  uint32_t mask = 0;
  for (int i = 0; i < kWarpSize; ++i) {
    if (warp.Has(i) && warp.lanes[i].a == value) mask |= 1U << i;
  }
  return mask;
}

bool Agree(Warp warp, int lane) {
  return Having(warp, warp.lanes[lane].a) == warp.mask;
}

Int Reduce(Warp warp, int lane) {
  const Mnemonic& op = *warp.lanes[lane].op;
  Int total = warp.lanes[lane].a;
  for (int i = 0; i < kWarpSize; ++i) {
    if (i == lane || !warp.Has(i)) continue;
    const Int a = warp.lanes[i].a;
    total = op.Has("add")   ? total + a
            : op.Has("min") ? std::min(total, a)
            : op.Has("max") ? std::max(total, a)
            : op.Has("and") ? total & a
            : op.Has("or")  ? total | a
                            : total ^ a;
  }
  return total;
}

// A NaN counts only if all are.
Int ReduceFloats(Warp warp, int lane) {
  const bool is_min = warp.lanes[lane].op->Has("min");
  double total = NAN;
  for (int i = 0; i < kWarpSize; ++i) {
    if (!warp.Has(i)) continue;
    const double a = Floats().ToDouble(warp.lanes[i].a);
    total = is_min ? std::fmin(total, a) : std::fmax(total, a);
  }
  return Floats().FromDouble(total);
}

Int Elect(Warp warp, int lane) {
  const int leader = std::countr_zero(warp.mask);
  return Results(leader, lane == leader);
}

template <Thread::State kState>
void Wait(Thread& thread, const Instruction& instruction) {
  thread.state = kState;
}

constexpr Effect kBarrier = Wait<Thread::State::kAtBarrier>;

// clang-format off
constexpr Form kForms[] = {
    {"shfl sync up|down|bfly|idx b32", "ttuuu", Shuffle},
    {"vote sync all pred", "tpu", [](Warp warp, int lane) { return Int{Having(warp, 0) == 0}; }},
    {"vote sync any pred", "tpu", [](Warp warp, int lane) { return Int{Having(warp, 1) != 0}; }},
    {"vote sync uni pred", "tpu", [](Warp warp, int lane) { return Int{Agree(warp, lane)}; }},
    {"vote sync ballot b32", "tpu", [](Warp warp, int lane) { return Int{Having(warp, 1)}; }},
    {"match any sync b32|b64", "utu", [](Warp warp, int lane) { return Int{Having(warp, warp.lanes[lane].a)}; }},
    {"match all sync b32|b64", "utu", [](Warp warp, int lane) { return Agree(warp, lane) ? Results(warp.mask, true) : 0; }},
    {"redux sync add|min|max s32|u32", "ttu", Reduce},
    {"redux sync LOGIC b32", "ttu", Reduce},
    {"redux sync min|max f32", "ttu", ReduceFloats},
    {"elect sync", "uu", Elect},
    {"bar warp sync", "u", [](Warp warp, int lane) { return Int{0}; }},
    {"activemask b32", "t", Wait<Thread::State::kAtActiveMask>},
    {"bar|barrier cta? sync aligned?", "u?u", kBarrier},
    {"bar|barrier cta? arrive aligned?", "uu", kBarrier},
    {"bar|barrier cta? red popc aligned? u32", "tuu?u", kBarrier},
    {"bar|barrier cta? red and|or aligned? pred", "tuu?u", kBarrier},
};
// clang-format on

using Self = const Thread&;

template <int kAxis>
uint32_t ThreadId(Self thread) {
  const auto& block = thread.grid.launch.block;
  uint32_t index = thread.index;
  for (int axis = 0; axis < kAxis; ++axis) index /= block[axis];
  return index % block[kAxis];
}

template <int kAxis>
uint32_t BlockSize(Self thread) {
  return thread.grid.launch.block[kAxis];
}

template <int kAxis>
uint32_t BlockId(Self thread) {
  return thread.grid.block_id[kAxis];
}

template <int kAxis>
uint32_t GridSize(Self thread) {
  return thread.grid.launch.grid[kAxis];
}

template <int kAxis>
uint32_t IdInCluster(Self thread) {
  return thread.grid.block_id[kAxis] % thread.grid.kernel.cluster[kAxis];
}

uint32_t Clock(Self thread) { return thread.grid.steps; }

// clang-format off
constexpr std::pair<absl::string_view, SpecialRegister> kRegisters[] = {
    {"%tid.x", ThreadId<0>}, {"%tid.y", ThreadId<1>}, {"%tid.z", ThreadId<2>},
    {"%ntid.x", BlockSize<0>}, {"%ntid.y", BlockSize<1>}, {"%ntid.z", BlockSize<2>},
    {"%ctaid.x", BlockId<0>}, {"%ctaid.y", BlockId<1>}, {"%ctaid.z", BlockId<2>},
    {"%nctaid.x", GridSize<0>}, {"%nctaid.y", GridSize<1>}, {"%nctaid.z", GridSize<2>},
    {"%cluster_ctaid.x", IdInCluster<0>}, {"%cluster_ctaid.y", IdInCluster<1>}, {"%cluster_ctaid.z", IdInCluster<2>},
    {"%clock", Clock}, {"%clock64", Clock}, {"%globaltimer", Clock},
    {"%laneid", [](Self thread) -> uint32_t { return thread.Lane(); }},
    {"%warpid", [](Self thread) { return thread.index / kWarpSize; }},
    {"%lanemask_eq", [](Self thread) { return 1U << thread.Lane(); }},
    {"%lanemask_ge", [](Self thread) { return ~0U << thread.Lane(); }},
    {"%lanemask_gt", [](Self thread) { return ~1U << thread.Lane(); }},
    {"%lanemask_lt", [](Self thread) { return ~(~0U << thread.Lane()); }},
    {"%lanemask_le", [](Self thread) { return ~(~1U << thread.Lane()); }},
    {"%dynamic_smem_size", [](Self thread) { return thread.grid.launch.dynamic_shared_bytes; }},
    {"%smid", [](Self thread) { return 0U; }},
    {"%nsmid", [](Self thread) { return 1U; }},
    {"WARP_SZ", [](Self thread) -> uint32_t { return kWarpSize; }},
};
// clang-format on

}  // namespace

absl::Span<const Form> WarpForms() { return kForms; }

SpecialRegister FindSpecialRegister(absl::string_view name) {
  for (const auto& [key, read] : kRegisters) {
    if (key == name) return read;
  }
  return nullptr;
}

}  // namespace kiln::interpreter::ptx
