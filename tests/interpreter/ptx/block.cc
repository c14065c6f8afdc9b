#include "tests/interpreter/ptx/block.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <variant>
#include <vector>

#include "absl/types/span.h"
#include "tests/interpreter/ptx/error.h"

namespace kiln::interpreter::ptx {
namespace {

using State = Thread::State;

// Instructions that a thread runs before the next has its turn.
constexpr int kTurn = 1000;
// So many times may a part of a warp go first while the rest waits for it. It
// may be spinning on a lock that the rest holds.
constexpr int kPatience = 10'000;
constexpr int kBarriers = 16;

struct Warp {
  absl::Span<Thread> threads;
  int times_passed_over = 0;
  // Its threads are counted at their barrier.
  bool arrived = false;

  uint32_t Lanes(const auto& predicate) const {
    uint32_t mask = 0;
    for (const Thread& thread : threads) {
      if (predicate(thread)) mask |= 1U << thread.Lane();
    }
    return mask;
  }
  uint32_t In(State state) const {
    return Lanes([state](const Thread& each) { return each.state == state; });
  }
  uint32_t Living() const {
    return Lanes(
        [](const Thread& each) { return each.state != State::kExited; });
  }
  void ForEach(uint32_t mask, const auto& action) const {
    for (Thread& thread : threads) {
      if ((mask >> thread.Lane() & 1) != 0) action(thread);
    }
  }
};

[[noreturn]] void Misuse(const Thread& thread, const char* what) {
  thread.Blame(absl::AbortedError(what));
}

uint32_t MemberMask(const Thread& thread) {
  return thread.Read(thread.current->operands.back(), kU32);
}

void TryInStep(const Warp& warp, const Thread& first, InStep run) {
  if (warp.Living() != ~0U) Misuse(first, "this takes a whole warp");
  if (warp.Lanes([&](const Thread& each) {
        return each.state == State::kAtCollective &&
               each.current == first.current;
      }) != ~0U) {
    return;
  }
  try {
    run(warp.threads, *first.current);
  } catch (const absl::Status& error) {
    first.Blame(error);
  }
  for (Thread& each : warp.threads) each.state = State::kRunning;
}

// Runs the collective instruction at which `first` waits, if all its living
// members are at one with the same modifiers and mask.
void TryCollective(const Warp& warp, const Thread& first) {
  if (const auto* run = std::get_if<InStep>(&first.current->op->form->run)) {
    TryInStep(warp, first, *run);
    return;
  }
  const uint32_t mask = MemberMask(first);
  if ((mask >> first.Lane() & 1) == 0) {
    Misuse(first, "the thread is not in its member mask");
  }
  const Mnemonic* op = first.current->op;
  Members members{warp.Lanes([&](const Thread& each) {
    return each.state == State::kAtCollective && each.current->op == op &&
           MemberMask(each) == mask;
  })};
  if (members.mask != (mask & warp.Living())) return;
  warp.ForEach(members.mask, [&](Thread& each) {
    members.lanes[each.Lane()] = each.ReadSources();
  });
  warp.ForEach(members.mask, [&](Thread& each) {
    const Int result =
        std::get<Collective>(op->form->run)(members, each.Lane());
    if (each.current->operands.size() > 1) each.WriteResult(result);
    each.state = State::kRunning;
  });
}

// How far a thread has come: the rank of each call, then its own.
std::vector<int> Position(const Thread& thread) {
  std::vector<int> ranks;
  for (const Frame& frame :
       absl::MakeSpan(thread.frames).first(thread.frames.size() - 1)) {
    ranks.push_back(frame.next[-1].rank);
  }
  ranks.push_back(thread.state == State::kAtBackEdge
                      ? thread.frames.back().next->rank_after_loop
                      : thread.current->rank);
  return ranks;
}

// Of the threads that wait for the rest of the warp, the hindmost go on.
void Converge(Warp& warp) {
  std::map<std::vector<int>, uint32_t> groups;
  warp.ForEach(
      warp.In(State::kAtActiveMask) | warp.In(State::kAtBackEdge),
      [&](const Thread& each) { groups[Position(each)] |= 1U << each.Lane(); });
  warp.times_passed_over = groups.size() > 1 ? warp.times_passed_over + 1 : 0;
  for (const auto& [position, mask] : groups) {
    warp.ForEach(mask, [mask](Thread& each) {
      if (each.state == State::kAtActiveMask) each.WriteResult(mask);
      each.state = State::kRunning;
    });
    if (warp.times_passed_over < kPatience) break;
  }
}

class Barriers {
 public:
  explicit Barriers(absl::Span<Warp> warps) : warps_(warps) {}

  // A warp arrives when all its living threads have.
  void Update() {
    uint32_t living_threads = 0;
    for (const Warp& warp : warps_) {
      if (warp.Living() != 0) living_threads += kWarpSize;
    }
    for (Warp& warp : warps_) {
      const uint32_t waiting = warp.In(State::kAtBarrier);
      if (!warp.arrived && waiting != 0 && waiting == warp.Living()) {
        TryRelease(Arrive(warp), living_threads);
      }
    }
    for (Barrier& barrier : barriers_) TryRelease(barrier, living_threads);
  }

 private:
  struct Barrier {
    // 0 for all that live.
    uint32_t expected_threads = 0;
    uint32_t arrived_threads = 0;
    // How many predicates of a reduction were false, and true.
    std::array<uint32_t, 2> votes = {};
    std::vector<Warp*> waiting;
  };

  Barrier& Arrive(Warp& warp) {
    const Instruction* first = nullptr;
    Barrier* barrier = nullptr;
    warp.ForEach(warp.Living(), [&](Thread& each) {
      const Mnemonic& op = *each.current->op;
      const int reduces = op.Has("red") ? 1 : 0;
      const Sources in = each.ReadSources(reduces);
      if (in.a >= kBarriers) Misuse(each, "there is no such barrier");
      if (first == nullptr) {
        first = each.current;
        barrier = &barriers_[in.a];
      }
      if (barrier != &barriers_[in.a] ||
          (first != each.current && (op.Has("bar") || op.Has("aligned")))) {
        Misuse(each, "the threads of a warp are at different barriers");
      }
      barrier->expected_threads = in.count > 1 + reduces ? in.b : 0;
      if (reduces != 0)
        ++barrier->votes[each.Read(each.current->operands.back(), kPredicate)];
      if (op.Has("arrive")) each.state = State::kRunning;
    });
    barrier->arrived_threads += kWarpSize;
    warp.arrived = !first->op->Has("arrive");
    if (warp.arrived) barrier->waiting.push_back(&warp);
    return *barrier;
  }

  static void TryRelease(Barrier& barrier, uint32_t living_threads) {
    if (barrier.arrived_threads < (barrier.expected_threads != 0
                                       ? barrier.expected_threads
                                       : living_threads)) {
      return;
    }
    const auto [noes, ayes] = barrier.votes;
    for (Warp* warp : barrier.waiting) {
      warp->arrived = false;
      warp->ForEach(warp->In(State::kAtBarrier), [&](Thread& each) {
        const Mnemonic& op = *each.current->op;
        if (op.Has("popc")) each.WriteResult(ayes);
        if (op.Has("and")) each.WriteResult(Int{noes == 0});
        if (op.Has("or")) each.WriteResult(Int{ayes != 0});
        each.state = State::kRunning;
      });
    }
    barrier = {};
  }

  absl::Span<Warp> warps_;
  std::array<Barrier, kBarriers> barriers_;
};

void TakeTurn(Warp& warp) {
  for (Thread& thread : warp.threads) {
    if (thread.grid.trapped) return;
    if (thread.current == nullptr) thread.Enter(thread.grid.kernel);
    thread.Run(kTurn);
  }
  for (const Thread& thread : warp.threads) {
    if (thread.state == State::kAtCollective) TryCollective(warp, thread);
  }
  if (warp.In(State::kRunning) == 0) Converge(warp);
}

}  // namespace

void RunBlock(Grid& grid) {
  const auto [x, y, z] = grid.launch.block;
  std::vector<Thread> threads;
  threads.reserve(x * y * z);
  for (uint32_t i = 0; i < x * y * z; ++i) threads.emplace_back(grid, i);
  std::vector<Warp> warps;
  for (size_t i = 0; i < threads.size(); i += kWarpSize) {
    warps.push_back({absl::MakeSpan(threads).subspan(i, kWarpSize)});
  }
  Barriers barriers(absl::MakeSpan(warps));
  const auto runs = [](const Thread& each) {
    return each.state == State::kRunning;
  };
  while (std::ranges::any_of(threads, runs)) {
    for (Warp& warp : warps) TakeTurn(warp);
    if (grid.trapped) return;
    barriers.Update();
  }
  for (const Thread& thread : threads) {
    if (thread.state != State::kExited) Misuse(thread, "deadlock");
  }
}

}  // namespace kiln::interpreter::ptx
