#ifndef KILN_SERVICES_CACHE_STORE_H_
#define KILN_SERVICES_CACHE_STORE_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "kiln/v1/status.pb.h"
#include "services/base/digest.h"

namespace kiln {

using CacheKey = Sha256;

// The keys that one result may be found under. It is kept under the first.
using KeyList = std::vector<CacheKey>;

// One tier of the cache: a bounded map from keys to bytes, which may forget any
// entry. Its own trouble is never the caller's: a read that fails is a miss,
// and a write that fails is dropped.
//
// Thread-safe.
class Store {
 public:
  using Value = std::shared_ptr<const std::string>;

  virtual ~Store() = default;

  // Null, or exactly what Put was given for `key`.
  virtual Value Get(const CacheKey& key) = 0;

  virtual void Put(const CacheKey& key, Value value) = 0;

  virtual absl::Status Clear() = 0;

  // Leaves the number of entries out, if counting them is slow and not wanted.
  virtual v1::CacheTier Describe(bool count_entries) const = 0;
};

}  // namespace kiln

#endif  // KILN_SERVICES_CACHE_STORE_H_
