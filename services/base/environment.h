#ifndef KILN_SERVICES_BASE_ENVIRONMENT_H_
#define KILN_SERVICES_BASE_ENVIRONMENT_H_

#include <cstdlib>
#include <string>

namespace kiln {

// Empty if the variable is not set.
inline std::string Environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace kiln

#endif  // KILN_SERVICES_BASE_ENVIRONMENT_H_
