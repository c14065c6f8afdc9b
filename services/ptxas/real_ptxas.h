#ifndef KILN_SERVICES_PTXAS_REAL_PTXAS_H_
#define KILN_SERVICES_PTXAS_REAL_PTXAS_H_

#include <string>
#include <vector>

#include "absl/status/status.h"

namespace kiln::ptxas {

// Leaves the call to NVIDIA's ptxas: $KILN_REAL_PTXAS, else the first on the
// PATH that is not Kiln. That is a step of kiln-launch if it may be cached, and
// succeeds. Otherwise this process becomes ptxas, or else returns why not.
absl::Status RunRealPtxas(const std::vector<std::string>& arguments,
                          bool may_be_cached);

}  // namespace kiln::ptxas

#endif  // KILN_SERVICES_PTXAS_REAL_PTXAS_H_
