#ifndef KILN_SERVICES_POOL_FAIR_QUEUE_H_
#define KILN_SERVICES_POOL_FAIR_QUEUE_H_

#include <cstddef>
#include <list>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "services/async/notice.h"
#include "services/base/call_context.h"

namespace kiln {

// Decides which waiting job starts. The tenant with the fewest running jobs
// comes first, and tenants with as many take turns. So do the clients of each,
// so that one client's thousand jobs put one job before another client's.
//
// Not thread-safe.
class FairQueue {
 public:
  struct Job {
    const CallContext& caller;
    // Such a job comes before its client's others, so that what a request has
    // begun is finished, and freed, before the next one begins.
    bool continues_request = false;
    // Both are set when it starts, and Finish has to follow.
    bool has_started = false;
    Notice turn;
    std::list<Job*>::iterator place;
  };

  // `limit` jobs run at once. Up to `extra` more do, each for a tenant that
  // would have none.
  FairQueue(int limit, int extra) : limit_(limit), extra_(extra) {}

  void Add(Job& job);

  // For one that has not started. It costs no turn.
  void Remove(Job& job);

  // Null if none may start now.
  Job* StartNext();

  void Finish(const Job& job);

  // Gives each job its notice, without starting it.
  void WakeAll();

  size_t waiting() const { return waiting_; }
  int running() const { return running_; }

 private:
  struct Client {
    std::list<Job*>& ListFor(const Job& job) {
      return job.continues_request ? continuing : beginning;
    }
    // Never both empty.
    std::list<Job*> continuing, beginning;
  };
  struct Tenant {
    std::string name;
    int running = 0;
    std::list<Client> clients;
    absl::flat_hash_map<std::string, std::list<Client>::iterator> by_name;
  };

  std::list<Tenant>::iterator TenantOf(const Job& job);
  void ForgetIfIdle(std::list<Tenant>::iterator tenant);

  const int limit_;
  const int extra_;
  std::list<Tenant> tenants_;
  size_t waiting_ = 0;
  int running_ = 0;
};

}  // namespace kiln

#endif  // KILN_SERVICES_POOL_FAIR_QUEUE_H_
