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

absl::Status TransferGuard::Admit() const {
  return is_full_ && exchanges_.size() > kFewExchanges ? Full()
                                                       : absl::OkStatus();
}

void TransferGuard::Run(const std::stop_token& stop) {
  constexpr int kLooksPerSweep = 50;
  for (uint64_t look = 0; !stop.stop_requested(); ++look) {
    std::this_thread::sleep_for(kInterval);
    if (look % kLooksPerSweep == 0) EndStalled();
    uint64_t excess = MeasureExcess();
    if (excess != 0) {
      // What has been freed may still be resident.
      malloc_trim(0);
      excess = MeasureExcess();
    }
    is_full_ = excess != 0;
    if (excess != 0) Shed(excess);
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

void TransferGuard::Shed(uint64_t excess) const {
  std::vector<Waiting> all = ListTransfers(exchanges_);
  const Clock::time_point now = Clock::now();
  const auto is_slow = [&](const Waiting& each) {
    return now - each.transfer.start > std::chrono::seconds(5);
  };
  // An answer that is on its way frees its memory by itself.
  std::erase_if(all, [&](const Waiting& each) {
    return !each.transfer.is_upload && !is_slow(each);
  });
  // An idle server takes one request of any size that is allowed.
  if (all.size() == 1 && all[0].transfer.is_upload && is_idle_()) {
    if (excess <= limits_.max_request_bytes) return;
    return all[0].exchange->Abandon(absl::ResourceExhaustedError(
        "the request is too large for the server's --max-request-size"));
  }
  // First the slow ones, and then the newest, so that the oldest get through. A
  // stream may hold nothing, and would lose the work that it waits for.
  std::ranges::sort(all, std::greater(), [&](const Waiting& each) {
    return std::tuple(!each.transfer.may_be_idle, is_slow(each),
                      each.transfer.start);
  });
  if (excess < kLargeExcess) all.resize((all.size() + 1) / 2);
  for (const Waiting& each : all) each.exchange->Abandon(Full());
}

}  // namespace kiln
