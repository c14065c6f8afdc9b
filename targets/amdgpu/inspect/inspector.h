#ifndef KILN_TARGETS_AMDGPU_INSPECT_INSPECTOR_H_
#define KILN_TARGETS_AMDGPU_INSPECT_INSPECTOR_H_

#include "core/inspector.h"

namespace kiln::amdgpu {

// Of code objects and offload bundles.
const Inspector& GetInspector();

}  // namespace kiln::amdgpu

#endif  // KILN_TARGETS_AMDGPU_INSPECT_INSPECTOR_H_
