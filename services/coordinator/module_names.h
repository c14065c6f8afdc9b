// A result does not depend on its modules' names, so that one cache entry
// serves a module wherever it lies. Workers see stand-ins, which the
// diagnostics repeat.

#ifndef KILN_SERVICES_COORDINATOR_MODULE_NAMES_H_
#define KILN_SERVICES_COORDINATOR_MODULE_NAMES_H_

#include <cstddef>
#include <string>

#include "kiln/v1/compiler.pb.h"

namespace kiln {

// For the request's module, which is number 0, and those linked with it.
std::string StandIn(size_t index);

// Puts the names of `request` in place of the stand-ins.
void RestoreModuleNames(const v1::CompileRequest& request,
                        v1::CompileResult& result);

}  // namespace kiln

#endif  // KILN_SERVICES_COORDINATOR_MODULE_NAMES_H_
