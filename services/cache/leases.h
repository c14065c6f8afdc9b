#ifndef KILN_SERVICES_CACHE_LEASES_H_
#define KILN_SERVICES_CACHE_LEASES_H_

#include <cstdint>
#include <memory>

#include "services/cache/store.h"

namespace kiln {

// Lets one of several processes compile a key while the others wait. A lease
// only saves work: two holders at once would store the same bytes.
//
// Thread-safe.
class Leases {
 public:
  // Is held for as long as it and its process live.
  class Lease {
   public:
    virtual ~Lease() = default;
  };

  // Has neither if the holder cannot be known.
  struct Claim {
    // Must not outlive the Leases.
    std::unique_ptr<Lease> lease;
    // Identifies the lease that is in the way, or 0.
    uint64_t rival = 0;
  };

  virtual ~Leases() = default;

  // While this process cannot compile, it gives its leases up and claims none.
  virtual void SetAble(bool is_able) {}

  // Does not wait for a rival.
  virtual Claim TryClaim(const CacheKey& key) = 0;
};

}  // namespace kiln

#endif  // KILN_SERVICES_CACHE_LEASES_H_
