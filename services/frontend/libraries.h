#ifndef KILN_SERVICES_FRONTEND_LIBRARIES_H_
#define KILN_SERVICES_FRONTEND_LIBRARIES_H_

#include <string>

#include "absl/status/statusor.h"
#include "services/frontend/child.h"

namespace kiln {

// The program, its loader and its libraries, as that loader lists them.
// INVALID_ARGUMENT for a script.
absl::StatusOr<Words> FilesToRun(const std::string& program,
                                 LookupObserver* observer = nullptr);

}  // namespace kiln

#endif  // KILN_SERVICES_FRONTEND_LIBRARIES_H_
