#include "services/server/transfer_guard.h"

#include <fcntl.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <memory>
#include <sstream>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "services/base/retry_hint.h"

namespace kiln {
namespace {

using Clock = Exchange::Clock;

// The program itself, and room for transfers when the queue and the cache are
// full. What is left of the manual's 200 MB is for what comes between two
// looks.
constexpr uint64_t kOwnBytes = 100 << 20;
constexpr uint64_t kLargeExcess = 24 << 20;
constexpr std::chrono::milliseconds kInterval(10);
constexpr std::chrono::seconds kSlow(5);

// Memory that stays high for another reason must not shut everyone out.
constexpr size_t kFewExchanges = 64;

absl::Status Full() {
  return Overloaded("requests and uploads fill its memory (--max-queue-size)");
}

struct Waiting {
  std::shared_ptr<Exchange> exchange;
  Exchange::Transfer transfer;
};

std::vector<Waiting> ListTransfers(const Exchanges& exchanges) {
  std::vector<Waiting> all;
  for (const std::shared_ptr<Exchange>& exchange : exchanges.List()) {
    if (const auto transfer = exchange->transfer())
      all.push_back({exchange, *transfer});
  }
  return all;
}

}  // namespace

TransferGuard::TransferGuard(const Exchanges& exchanges,
                             const TransferLimits& limits,
                             std::function<bool()> is_idle)
    : exchanges_(exchanges),
      limits_(limits),
      is_idle_(std::move(is_idle)),
      memory_file_(open("/proc/self/statm", O_RDONLY | O_CLOEXEC)),
      thread_([this](const std::stop_token& stop) { Run(stop); }) {}

absl::Status TransferGuard::Admit(bool has_others) const {
  return is_full_ && (has_others || exchanges_.size() > kFewExchanges)
             ? Full()
             : absl::OkStatus();
}

void TransferGuard::Run(const std::stop_token& stop) {
  constexpr int kLooksPerSweep = 50;
  uint64_t first_excess = 0;
  Clock::time_point full_since;
  for (uint64_t look = 0; !stop.stop_requested(); ++look) {
    std::this_thread::sleep_for(kInterval);
    if (look % kLooksPerSweep == 0) EndStalled();
    uint64_t excess = MeasureExcess();
    if (excess != 0) {
      // What has been freed may still be resident.
      malloc_trim(0);
      excess = MeasureExcess();
    }
    if (!is_full_.exchange(excess != 0)) {
      first_excess = excess;
      full_since = Clock::now();
    }
    if (excess == 0) continue;
    // A stream that waits for its client's next request may hold nothing, and
    // would lose its running work. So it is spared until nothing else has
    // helped.
    Shed(excess, /*ends_streams=*/excess > first_excess + kLargeExcess ||
                     Clock::now() - full_since > kSlow);
  }
}

void TransferGuard::EndStalled() const {
  for (const auto& [exchange, transfer] : ListTransfers(exchanges_)) {
    if (transfer.may_be_idle ||
        Clock::now() - transfer.start < limits_.stall_timeout)
      continue;
    exchange->Abandon(absl::UnavailableError(
        absl::StrCat("the request has not arrived in ",
                     limits_.stall_timeout.count(), " s (--stall-timeout)")));
  }
}

uint64_t TransferGuard::MeasureExcess() const {
  char text[128] = {};
  if (pread(memory_file_.get(), text, sizeof text - 1, 0) <= 0) return 0;
  uint64_t total_pages = 0, resident_pages = 0;
  std::istringstream(text) >> total_pages >> resident_pages;
  const uint64_t limit = limits_.max_held_bytes + kOwnBytes;
  return std::max(resident_pages * getpagesize(), limit) - limit;
}

void TransferGuard::Shed(uint64_t excess, bool ends_streams) const {
  std::vector<Waiting> all = ListTransfers(exchanges_);
  // An idle server takes one request of any size that is allowed.
  if (all.size() == 1 && all[0].transfer.is_upload && is_idle_()) {
    if (excess <= limits_.max_request_bytes) return;
    if (!all[0].transfer.may_be_idle) {
      return all[0].exchange->Abandon(absl::ResourceExhaustedError(
          "the request is too large for the server's --max-request-size"));
    }
  }
  const Clock::time_point now = Clock::now();
  const auto lags = [&](const Waiting& each) {
    return now - each.transfer.start > kSlow ||
           each.transfer.backlog_bytes > kMostBacklogBytes;
  };
  // First those that lag, and then the newest, so that the oldest get through.
  std::ranges::sort(all, std::greater(), [&](const Waiting& each) {
    return std::tuple(!each.transfer.may_be_idle, lags(each),
                      each.transfer.start);
  });
  // An answer that is on its way frees its memory by itself. One always may.
  const auto is_leaving = [&](const Waiting& each) {
    return !each.transfer.is_upload && !lags(each);
  };
  if (const auto oldest = std::find_if(all.rbegin(), all.rend(), is_leaving);
      oldest != all.rend())
    all.erase(std::next(oldest).base());
  std::erase_if(all, [&](const Waiting& each) {
    return (each.transfer.may_be_idle && !ends_streams) ||
           (is_leaving(each) && excess < kLargeExcess);
  });
  if (excess < kLargeExcess) all.resize((all.size() + 1) / 2);
  for (const Waiting& each : all) each.exchange->Abandon(Full());
}

}  // namespace kiln
