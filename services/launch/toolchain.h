#ifndef KILN_SERVICES_LAUNCH_TOOLCHAIN_H_
#define KILN_SERVICES_LAUNCH_TOOLCHAIN_H_

#include <set>
#include <string>
#include <utility>

#include "absl/status/statusor.h"

namespace kiln::launch {

// The kind and the path of each program that a compiler runs its jobs with.
// `compiler` is a path, or a name on the PATH. It may also be a compiler for
// the host, or ptxas. INVALID_ARGUMENT if it does not tell its plan.
absl::StatusOr<std::set<std::pair<std::string, std::string>>> ProgramsOf(
    const std::string& compiler);

}  // namespace kiln::launch

#endif  // KILN_SERVICES_LAUNCH_TOOLCHAIN_H_
