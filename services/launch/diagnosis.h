#ifndef KILN_SERVICES_LAUNCH_DIAGNOSIS_H_
#define KILN_SERVICES_LAUNCH_DIAGNOSIS_H_

#include <string>
#include <vector>

#include "services/cli/endpoint_options.h"

namespace kiln::launch {

struct Finding {
  bool is_fine;
  std::string text;
};

// Whether the server would run the steps of these compilers, and those that it
// has refused before, and if not, why. With no compilers it looks for nvcc and
// hipcc on the PATH.
std::vector<Finding> Diagnose(const EndpointOptions& options,
                              std::vector<std::string> compilers);

}  // namespace kiln::launch

#endif  // KILN_SERVICES_LAUNCH_DIAGNOSIS_H_
