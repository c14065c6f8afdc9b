#include "tests/cpu/runtime/grid.h"

#include <sys/mman.h>
#include <ucontext.h>

#include <algorithm>
#include <cerrno>
#include <span>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_format.h"

namespace kiln::cpu {
namespace {

constexpr uint64_t kMaxThreads = 1024;
// With an inaccessible guard at the low end.
constexpr size_t kStackBytes = 1 << 20;
constexpr size_t kGuardBytes = 4096;

// For what Kiln IR leaves undefined, so that no test passes by finding a zero.
constexpr std::byte kPoisonByte{0xcd};
constexpr uint32_t kPoisonWord = 0xcdcdcdcd;

enum class State : uint8_t { kReady, kAtBarrier, kAtWaveOperation, kReturned };

// Every wave operation is both a shuffle and a ballot.
struct WaveOperation {
  uint64_t mask;
  uint32_t value;
  uint32_t source_lane;
  // The results.
  uint32_t received;
  uint64_t votes;
};

struct Thread {
  ucontext_t context;
  uint32_t number;
  State state;
  WaveOperation wave;
};

uint64_t Count(const Dimensions& size) {
  return uint64_t{size[0]} * size[1] * size[2];
}

// x is the fastest.
Dimensions Position(uint64_t number, const Dimensions& size) {
  return {static_cast<uint32_t>(number % size[0]),
          static_cast<uint32_t>(number / size[0] % size[1]),
          static_cast<uint32_t>(number / size[0] / size[1])};
}

// Completes the operation that `lane` waits at, if the lanes of its mask have
// all arrived or returned. A lane that is not in its own mask waits for ever.
void TryWaveOperation(std::span<Thread> wave, size_t lane) {
  const uint64_t mask = wave[lane].wave.mask;
  uint64_t members = 0;
  uint64_t votes = 0;
  for (size_t i = 0; i < wave.size(); ++i) {
    const Thread& other = wave[i];
    if ((mask >> i & 1) == 0 || other.state == State::kReturned) continue;
    if (other.state != State::kAtWaveOperation || other.wave.mask != mask) {
      return;
    }
    members |= uint64_t{1} << i;
    votes |= uint64_t{other.wave.value != 0} << i;
  }
  for (size_t i = 0; i < wave.size(); ++i) {
    if ((members >> i & 1) == 0) continue;
    WaveOperation& operation = wave[i].wave;
    operation.received = (members >> operation.source_lane & 1) != 0
                             ? wave[operation.source_lane].wave.value
                             : kPoisonWord;
    operation.votes = votes;
    wave[i].state = State::kReady;
  }
}

class Block;
Block* running_block = nullptr;

class Block {
 public:
  Block(const Launch& launch, Dimensions id)
      : launch_(launch), id_(id), threads_(Count(launch.block_size)) {}

  absl::Status Run(std::byte* stacks) {
    running_block = this;
    const absl::Cleanup stop = [] { running_block = nullptr; };
    std::fill_n(kiln_shared_memory, launch_.shared_bytes, kPoisonByte);
    for (uint32_t number = 0; number < threads_.size(); ++number) {
      Thread& thread = threads_[number];
      thread.number = number;
      getcontext(&thread.context);
      thread.context.uc_stack.ss_sp = stacks + number * kStackBytes;
      thread.context.uc_stack.ss_size = kStackBytes;
      thread.context.uc_link = &scheduler_;
      makecontext(&thread.context, [] { running_block->RunThread(); }, 0);
    }
    while (CountIn(State::kReady) != 0) {
      for (Thread& thread : threads_) {
        if (thread.state != State::kReady) continue;
        current_ = &thread;
        swapcontext(&scheduler_, &thread.context);
      }
      ReleaseWaves();
      ReleaseBarrier();
    }
    if (CountIn(State::kReturned) == threads_.size()) return absl::OkStatus();
    return absl::AbortedError(absl::StrFormat(
        "deadlock in block (%d, %d, %d): %d threads at a barrier, %d at a wave "
        "operation, %d returned",
        id_[0], id_[1], id_[2], CountIn(State::kAtBarrier),
        CountIn(State::kAtWaveOperation), CountIn(State::kReturned)));
  }

  // The rest is for the thread that is running.

  Dimensions Read(GridRegister which) const {
    switch (which) {
      case GridRegister::kThreadId:
        return Position(current_->number, launch_.block_size);
      case GridRegister::kBlockId:
        return id_;
      case GridRegister::kBlockSize:
        return launch_.block_size;
      case GridRegister::kGridSize:
        break;
    }
    return launch_.grid_size;
  }

  uint32_t lane() const { return current_->number % launch_.wave_size; }

  void Wait(State state) {
    current_->state = state;
    swapcontext(&current_->context, &scheduler_);
  }

  WaveOperation Exchange(uint32_t value, uint32_t lane, uint64_t mask) {
    const uint64_t lanes = ~uint64_t{0} >> (64 - launch_.wave_size);
    current_->wave = {mask & lanes, value, lane};
    Wait(State::kAtWaveOperation);
    return current_->wave;
  }

 private:
  void RunThread() {
    launch_.entry(launch_.parameters);
    current_->state = State::kReturned;
  }

  size_t CountIn(State state) const {
    return std::ranges::count(threads_, state, &Thread::state);
  }

  void ReleaseWaves() {
    for (const Thread& thread : threads_) {
      if (thread.state != State::kAtWaveOperation) continue;
      const size_t lane = thread.number % launch_.wave_size;
      const std::span rest = std::span(threads_).subspan(thread.number - lane);
      TryWaveOperation(
          rest.first(std::min<size_t>(rest.size(), launch_.wave_size)), lane);
    }
  }

  void ReleaseBarrier() {
    if (CountIn(State::kAtBarrier) != threads_.size()) return;
    for (Thread& thread : threads_) thread.state = State::kReady;
  }

  const Launch& launch_;
  Dimensions id_;
  std::vector<Thread> threads_;
  Thread* current_ = nullptr;
  ucontext_t scheduler_{};
};

}  // namespace

absl::Status RunGrid(const Launch& launch) {
  const uint64_t threads = Count(launch.block_size);
  if (threads == 0 || threads > kMaxThreads ||
      launch.shared_bytes > kMaxSharedBytes) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "a block has 1 to %d threads and up to %d shared bytes, not %d and %d",
        kMaxThreads, kMaxSharedBytes, threads, launch.shared_bytes));
  }
  void* memory = mmap(nullptr, threads * kStackBytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) return absl::ErrnoToStatus(errno, "the stacks");
  const absl::Cleanup unmap = [&] { munmap(memory, threads * kStackBytes); };
  auto* stacks = static_cast<std::byte*>(memory);
  for (size_t i = 0; i < threads; ++i) {
    if (mprotect(stacks + i * kStackBytes, kGuardBytes, PROT_NONE) != 0) {
      return absl::ErrnoToStatus(errno, "a stack's guard");
    }
  }
  for (uint64_t number = 0; number < Count(launch.grid_size); ++number) {
    Block block(launch, Position(number, launch.grid_size));
    if (absl::Status status = block.Run(stacks); !status.ok()) return status;
  }
  return absl::OkStatus();
}

extern "C" {

alignas(4096) std::byte kiln_shared_memory[kMaxSharedBytes];

uint32_t KilnReadGrid(uint32_t which, uint32_t axis) {
  return running_block->Read(static_cast<GridRegister>(which))[axis];
}

uint32_t KilnLaneId() { return running_block->lane(); }

void KilnYield() { running_block->Wait(State::kReady); }

void KilnBarrier() { running_block->Wait(State::kAtBarrier); }

uint64_t KilnBallot(uint32_t predicate, uint64_t mask) {
  return running_block->Exchange(predicate, 0, mask).votes;
}

uint32_t KilnShuffle(uint32_t value, uint32_t lane, uint64_t mask) {
  return running_block->Exchange(value, lane, mask).received;
}

}  // extern "C"

}  // namespace kiln::cpu
