#include "services/coordinator/admission.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "services/base/retry_hint.h"
#include "services/base/text.h"

namespace kiln {
namespace {

uint64_t ShareOf(uint64_t limit, uint64_t of_client, uint64_t of_tenant) {
  const uint64_t little = limit / 16;
  if (of_client > little) return limit - limit / 4;
  return of_tenant > little ? limit - limit / 8 : limit;
}

}  // namespace

absl::StatusOr<Admission::Ticket> Admission::Admit(const CallContext& caller,
                                                   uint64_t bytes) {
  bytes += kBytesOfCall;
  Client client(caller.tenant, caller.client);
  MutexLock lock(mutex_);
  const auto found = clients_.find(client);
  const Load own = found == clients_.end() ? Load() : found->second;
  const Load tenant =
      caller.tenant.empty() ? Load() : tenants_[caller.tenant].load;
  if (total_.requests >= workers_ &&
      total_.requests - workers_ >=
          ShareOf(max_queued_, own.requests, tenant.requests)) {
    return Overloaded(absl::StrCat("its queue is limited to ", max_queued_,
                                   " requests (--max-queue)"));
  }
  if (total_.requests != 0 &&
      total_.bytes + bytes > ShareOf(max_bytes_, own.bytes, tenant.bytes)) {
    return Overloaded(absl::StrCat("its queue is limited to ",
                                   FormatBytes(max_bytes_),
                                   " of requests (--max-queue-size)"));
  }
  for (Load* load :
       {&total_, &tenants_[caller.tenant].load, &clients_[client]}) {
    ++load->requests;
    load->bytes += bytes;
  }
  return Ticket(nullptr, [this, client = std::move(client), bytes](void*) {
    Leave(client, bytes);
  });
}

void Admission::Leave(const Client& client, uint64_t bytes) {
  MutexLock lock(mutex_);
  const auto own = clients_.find(client);
  for (Load* load : {&total_, &tenants_[client.first].load, &own->second}) {
    --load->requests;
    load->bytes -= bytes;
  }
  if (own->second.requests == 0) clients_.erase(own);
  Grant();
}

Task<absl::StatusOr<Admission::Ticket>> Admission::ReserveForParts(
    const CallContext& caller, uint64_t bytes,
    absl::FunctionRef<void()> drop_parts) {
  Reservation reservation{bytes};
  MutexLock lock(mutex_);
  std::list<Reservation*>& waiting = tenants_[caller.tenant].waiting;
  const auto place = waiting.insert(waiting.end(), &reservation);
  Grant();
  if (!reservation.is_granted) {
    lock.Unlock();
    drop_parts();
    co_await reservation.granted.Await(caller.stop);
    lock.Lock();
  }
  if (!reservation.is_granted) {
    waiting.erase(place);
    Grant();
    co_return caller.Check();
  }
  co_return Ticket(nullptr, [this, tenant = caller.tenant, bytes,
                             overdraft = reservation.overdraft](void*) {
    FreeParts(tenant, bytes - overdraft, overdraft);
  });
}

void Admission::FreeParts(const std::string& tenant, uint64_t counted,
                          uint64_t overdraft) {
  MutexLock lock(mutex_);
  --tenants_[tenant].plans;
  tenants_[tenant].load.bytes -= counted;
  total_.bytes -= counted;
  overdraft_ -= overdraft;
  Grant();
}

void Admission::Grant() {
  // So that a full queue still keeps the workers busy.
  constexpr uint64_t kMostOverdraft = 16 << 20;
  const uint64_t share = max_bytes_ - max_bytes_ / 4;
  for (auto& [name, tenant] : tenants_) {
    for (; !tenant.waiting.empty(); tenant.waiting.pop_front()) {
      Reservation& next = *tenant.waiting.front();
      const uint64_t counted =
          std::min(next.bytes, share - std::min(share, total_.bytes));
      next.overdraft = next.bytes - counted;
      if (tenant.plans != 0 && next.overdraft != 0 &&
          overdraft_ + next.overdraft > kMostOverdraft)
        break;
      ++tenant.plans;
      tenant.load.bytes += counted;
      total_.bytes += counted;
      overdraft_ += next.overdraft;
      next.is_granted = true;
      next.granted.Give();
    }
  }
}

}  // namespace kiln
