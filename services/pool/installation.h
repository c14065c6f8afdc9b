#ifndef KILN_SERVICES_POOL_INSTALLATION_H_
#define KILN_SERVICES_POOL_INSTALLATION_H_

#include <string>
#include <vector>

#include "services/base/digest.h"

namespace kiln {

// Changes with any file that a worker started by `command` would load. It reads
// none of them, only their sizes and times.
Sha256 StampInstallation(const std::vector<std::string>& command);

}  // namespace kiln

#endif  // KILN_SERVICES_POOL_INSTALLATION_H_
