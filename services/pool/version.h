#ifndef KILN_SERVICES_POOL_VERSION_H_
#define KILN_SERVICES_POOL_VERSION_H_

#include <string>

namespace kiln {

// What `PROGRAM --version` prints: Kiln's version, and then those of this
// installation's toolchain, or why a worker cannot tell them.
std::string DescribeVersion(const char* program);

}  // namespace kiln

#endif  // KILN_SERVICES_POOL_VERSION_H_
