#ifndef KILN_SERVICES_BASE_MODULES_H_
#define KILN_SERVICES_BASE_MODULES_H_

#include <vector>

#include "kiln/v1/compiler.pb.h"

namespace kiln {

// The request's module, and then those that are linked with it.
inline std::vector<const v1::Module*> ModulesOf(
    const v1::CompileRequest& request) {
  std::vector<const v1::Module*> modules = {&request.module()};
  for (const v1::Module& module : request.link_modules())
    modules.push_back(&module);
  return modules;
}

inline std::vector<v1::Module*> ModulesOf(v1::CompileRequest& request) {
  std::vector<v1::Module*> modules = {request.mutable_module()};
  for (v1::Module& module : *request.mutable_link_modules())
    modules.push_back(&module);
  return modules;
}

}  // namespace kiln

#endif  // KILN_SERVICES_BASE_MODULES_H_
