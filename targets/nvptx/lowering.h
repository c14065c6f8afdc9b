#ifndef KILN_TARGETS_NVPTX_LOWERING_H_
#define KILN_TARGETS_NVPTX_LOWERING_H_

#include <memory>

#include "core/lowering.h"
#include "targets/nvptx/architectures.h"

namespace kiln::nvptx {

// `architecture` outlives the result.
std::unique_ptr<Lowering> CreateLowering(const Architecture& architecture,
                                         Version ptx);

}  // namespace kiln::nvptx

#endif  // KILN_TARGETS_NVPTX_LOWERING_H_
