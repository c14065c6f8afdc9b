#ifndef KILN_SERVICES_LAUNCH_CALL_MEMORY_H_
#define KILN_SERVICES_LAUNCH_CALL_MEMORY_H_

#include <optional>
#include <string>

#include "kiln/local/v1/launch.pb.h"
#include "services/cache/store.h"
#include "services/frontend/file_list.h"
#include "services/launch/plan.h"
#include "services/launch/roots.h"

namespace kiln::launch {

// Finds the whole result of one call from the files that it has read before.
class CallMemory {
 public:
  // All outlive this. `folder` is the current one.
  CallMemory(Store& store, const Call& call, const std::string& folder,
             const Roots& roots);

  std::optional<local::v1::CallResult> Recall() const;

  // A portable result is also found from other checkouts.
  void Remember(local::v1::CallResult result, Sightings sightings,
                bool is_portable) const;

 private:
  std::string KeyFor(const Roots& roots) const;

  Store& store_;
  const Roots& roots_;
  // All that decides about the result besides files.
  std::string description_;
};

}  // namespace kiln::launch

#endif  // KILN_SERVICES_LAUNCH_CALL_MEMORY_H_
