#ifndef KILN_TARGETS_NVPTX_INSPECT_INSPECTOR_H_
#define KILN_TARGETS_NVPTX_INSPECT_INSPECTOR_H_

#include "core/inspector.h"

namespace kiln::nvptx {

// Of cubins and fatbins.
const Inspector& GetInspector();

}  // namespace kiln::nvptx

#endif  // KILN_TARGETS_NVPTX_INSPECT_INSPECTOR_H_
