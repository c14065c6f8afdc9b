#include "services/pool/fair_queue.h"

#include <algorithm>
#include <utility>

namespace kiln {

void FairQueue::Add(Job& job) {
  Tenant& tenant = *TenantOf(job);
  const auto [client, is_new] = tenant.by_name.try_emplace(job.caller.client);
  if (is_new) client->second = tenant.clients.emplace(tenant.clients.end());
  std::list<Job*>& jobs = client->second->ListFor(job);
  job.place = jobs.insert(jobs.end(), &job);
  ++waiting_;
}

void FairQueue::Remove(Job& job) {
  const auto tenant = TenantOf(job);
  const auto client = tenant->by_name.at(job.caller.client);
  client->ListFor(job).erase(job.place);
  --waiting_;
  if (!client->continuing.empty() || !client->beginning.empty()) return;
  tenant->clients.erase(client);
  tenant->by_name.erase(job.caller.client);
  ForgetIfIdle(tenant);
}

FairQueue::Job* FairQueue::StartNext() {
  if (waiting_ == 0) return nullptr;
  const auto tenant =
      std::ranges::min_element(tenants_, {}, [](const Tenant& each) {
        return std::pair(each.clients.empty(), each.running);
      });
  if (running_ >= limit_ + (tenant->running == 0 ? extra_ : 0)) return nullptr;
  std::list<Client>& clients = tenant->clients;
  const Client& client = clients.front();
  Job& job = *(client.continuing.empty() ? client.beginning : client.continuing)
                  .front();
  clients.splice(clients.end(), clients, clients.begin());
  tenants_.splice(tenants_.end(), tenants_, tenant);
  ++running_;
  ++tenant->running;
  Remove(job);
  job.has_started = true;
  job.turn.Give();
  return &job;
}

void FairQueue::Finish(const Job& job) {
  const auto tenant = TenantOf(job);
  --running_;
  --tenant->running;
  ForgetIfIdle(tenant);
}

void FairQueue::WakeAll() {
  for (const Tenant& tenant : tenants_) {
    for (const Client& client : tenant.clients) {
      for (Job* job : client.continuing) job->turn.Give();
      for (Job* job : client.beginning) job->turn.Give();
    }
  }
}

std::list<FairQueue::Tenant>::iterator FairQueue::TenantOf(const Job& job) {
  const auto found =
      std::ranges::find(tenants_, job.caller.tenant, &Tenant::name);
  return found != tenants_.end() ? found
                                 : tenants_.insert(found, {job.caller.tenant});
}

void FairQueue::ForgetIfIdle(std::list<Tenant>::iterator tenant) {
  if (tenant->running == 0 && tenant->clients.empty()) tenants_.erase(tenant);
}

}  // namespace kiln
