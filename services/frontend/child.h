#ifndef KILN_SERVICES_FRONTEND_CHILD_H_
#define KILN_SERVICES_FRONTEND_CHILD_H_

#include <array>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/base/call_context.h"
#include "services/frontend/lookups.h"

namespace kiln {

struct EndedChild {
  int wait_status = 0;
  // What it wrote to its descriptors 1, 2 and 3.
  std::array<std::string, 3> outputs;
};

// Runs a program, which is killed if `context` says so or this process dies.
// UNAVAILABLE if it does not start. `observer` may be null.
absl::StatusOr<EndedChild> RunChild(std::vector<std::string> command,
                                    const CallContext& context,
                                    LookupObserver* observer = nullptr);

}  // namespace kiln

#endif  // KILN_SERVICES_FRONTEND_CHILD_H_
