#ifndef KILN_SERVICES_FRONTEND_CHILD_H_
#define KILN_SERVICES_FRONTEND_CHILD_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "services/base/call_context.h"

namespace kiln {

struct EndedChild {
  int wait_status = 0;
  std::string output;
  std::string errors;
};

// Runs a program, which is killed if `context` says so or this process dies.
// UNAVAILABLE if it does not start.
absl::StatusOr<EndedChild> RunChild(std::vector<std::string> command,
                                    absl::string_view input,
                                    const CallContext& context);

}  // namespace kiln

#endif  // KILN_SERVICES_FRONTEND_CHILD_H_
