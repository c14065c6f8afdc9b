#include "services/pool/fair_queue.h"

#include <algorithm>

namespace kiln {
namespace {

template <typename Group>
auto FindOrAdd(std::list<Group>& groups, const std::string& name) {
  const auto found = std::ranges::find(groups, name, &Group::name);
  return found != groups.end() ? found
                               : groups.insert(groups.end(), {name, {}});
}

template <typename Group>
void Settle(std::list<Group>& groups, typename std::list<Group>::iterator group,
            bool was_served) {
  if (group->members.empty()) {
    groups.erase(group);
  } else if (was_served) {
    groups.splice(groups.end(), groups, group);
  }
}

}  // namespace

void FairQueue::Add(const CallContext& caller, Waiter waiter) {
  FindOrAdd(FindOrAdd(tenants_, caller.tenant)->members, caller.client)
      ->members.push_back(waiter);
  ++size_;
}

void FairQueue::Remove(const CallContext& caller, Waiter waiter,
                       bool was_served) {
  const auto tenant = FindOrAdd(tenants_, caller.tenant);
  const auto client = FindOrAdd(tenant->members, caller.client);
  client->members.erase(std::ranges::find(client->members, waiter));
  --size_;
  Settle(tenant->members, client, was_served);
  Settle(tenants_, tenant, was_served);
}

FairQueue::Waiter FairQueue::next() const {
  return tenants_.empty() ? nullptr
                          : tenants_.front().members.front().members.front();
}

}  // namespace kiln
