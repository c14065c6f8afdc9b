#ifndef KILN_SERVICES_PTXAS_REAL_PTXAS_H_
#define KILN_SERVICES_PTXAS_REAL_PTXAS_H_

#include <span>
#include <string>

#include "absl/status/status.h"

namespace kiln::ptxas {

// Becomes NVIDIA's ptxas: $KILN_REAL_PTXAS, else the first on the PATH that is
// not this program. Returns only if it cannot.
absl::Status RunRealPtxas(std::span<const std::string> arguments);

}  // namespace kiln::ptxas

#endif  // KILN_SERVICES_PTXAS_REAL_PTXAS_H_
