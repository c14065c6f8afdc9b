#ifndef KILN_SERVICES_LAUNCH_REAL_COMPILER_H_
#define KILN_SERVICES_LAUNCH_REAL_COMPILER_H_

#include <string>

#include "absl/status/status.h"
#include "services/frontend/child.h"

namespace kiln::launch {

// The path that a shell would run for `name`, but never a launcher. Empty if
// there is none.
std::string FindRealCompiler(const std::string& name);

// Replaces this process. Returns only why it could not.
absl::Status Become(const std::string& program, const Words& arguments);

}  // namespace kiln::launch

#endif  // KILN_SERVICES_LAUNCH_REAL_COMPILER_H_
