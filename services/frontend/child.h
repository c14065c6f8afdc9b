#ifndef KILN_SERVICES_FRONTEND_CHILD_H_
#define KILN_SERVICES_FRONTEND_CHILD_H_

#include <sys/types.h>

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "services/base/call_context.h"
#include "services/frontend/lookups.h"

namespace kiln {

using Words = std::vector<std::string>;

struct ChildOptions {
  absl::string_view input;

  // Empty: this process's.
  std::string folder;

  // Each is NAME=VALUE. Absent: this process's.
  std::optional<Words> environment;

  LookupObserver* observer = nullptr;

  // Of each of its two outputs. With more, the error is OUT_OF_RANGE.
  off_t most_bytes = std::numeric_limits<off_t>::max();
};

struct EndedChild {
  // Such as "exited with status 1".
  std::string DescribeEnd() const;

  int wait_status = 0;
  std::string output;
  std::string errors;
};

// Runs the program at the path `command[0]`. It is killed with all its children
// if `context` says so, and alone if this thread ends. UNAVAILABLE if it does
// not start.
absl::StatusOr<EndedChild> RunChild(Words command, const ChildOptions& options,
                                    const CallContext& context);

// This process's environment, in which `changes` are made.
Words EnvironmentWith(const Words& changes);

}  // namespace kiln

#endif  // KILN_SERVICES_FRONTEND_CHILD_H_
