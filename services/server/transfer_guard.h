#ifndef KILN_SERVICES_SERVER_TRANSFER_GUARD_H_
#define KILN_SERVICES_SERVER_TRANSFER_GUARD_H_

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <thread>

#include "absl/status/status.h"
#include "services/base/constants.h"
#include "services/base/unique_fd.h"
#include "services/server/exchange.h"

namespace kiln {

// A stream with more unsent answers than this reads no request.
inline constexpr uint64_t kMostBacklogBytes = 4 << 20;

struct TransferLimits {
  // Of one message, after decompression.
  uint64_t max_request_bytes = kMaxRequestBytes;
  // For a request to arrive, or an answer to be taken.
  std::chrono::duration<double> stall_timeout = std::chrono::seconds(120);
  // What the process's requests and cache may hold.
  uint64_t max_held_bytes = uint64_t{1} << 62;
};

// Ends the calls whose transfers stall, or do not fit in memory.
//
// gRPC tells nothing of a message until it has all of it, however large it is.
// So uploads cannot be counted one by one, and a thread watches the process's
// resident memory instead. That also covers answers that nobody takes.
//
// Thread-safe.
class TransferGuard {
 public:
  // `exchanges` outlives this. `is_idle` says whether no request has work.
  TransferGuard(const Exchanges& exchanges, const TransferLimits& limits,
                std::function<bool()> is_idle);

  // RESOURCE_EXHAUSTED, with a retry hint, while one more request is too much.
  // `has_others` says whether its stream has unanswered ones.
  absl::Status Admit(bool has_others = false) const;

 private:
  void Run(const std::stop_token& stop);
  void EndStalled() const;
  // By how much the memory is over its limit.
  uint64_t MeasureExcess() const;
  void Shed(uint64_t excess, bool ends_streams) const;

  const Exchanges& exchanges_;
  const TransferLimits limits_;
  const std::function<bool()> is_idle_;
  // Kept open, so that it can be read when descriptors have run out.
  const UniqueFd memory_file_;
  std::atomic<bool> is_full_ = false;
  std::jthread thread_;
};

}  // namespace kiln

#endif  // KILN_SERVICES_SERVER_TRANSFER_GUARD_H_
