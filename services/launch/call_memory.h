#ifndef KILN_SERVICES_LAUNCH_CALL_MEMORY_H_
#define KILN_SERVICES_LAUNCH_CALL_MEMORY_H_

#include <optional>
#include <string>

#include "kiln/local/v1/launch.pb.h"
#include "services/cache/store.h"
#include "services/frontend/watch.h"
#include "services/launch/build.h"
#include "services/launch/plan.h"
#include "services/launch/roots.h"

namespace kiln::launch {

// Finds the whole result of one call from the files that it has read before.
class CallMemory {
 public:
  // What it refers to outlives it. `folder` is the current one.
  CallMemory(Store& store, const Call& call, std::string folder,
             const Roots& roots);

  std::optional<local::v1::CallResult> Recall() const;

  // The same for calls of which one may well hit once another has ended.
  CacheKey LeaseKey() const;

  // Does nothing unless the result follows from what `watch` has seen.
  void Remember(Built built, Watch& watch) const;

 private:
  // The flags say whether all variables count, and the result's path.
  std::string KeyFor(const Roots& roots, bool for_wrapper,
                     bool for_output) const;
  std::optional<local::v1::CallResult> Recall(const std::string& key,
                                              const Roots& roots) const;

  Store& store_;
  const Call& call_;
  const std::string folder_;
  const Roots& roots_;
  const std::string description_;
};

}  // namespace kiln::launch

#endif  // KILN_SERVICES_LAUNCH_CALL_MEMORY_H_
