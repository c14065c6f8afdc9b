#ifndef KILN_TARGETS_NVPTX_PTX_LINES_H_
#define KILN_TARGETS_NVPTX_PTX_LINES_H_

#include <cstdint>
#include <string_view>

#include "core/diagnostics.h"

namespace kiln::nvptx {

struct PtxLine {
  std::string_view text;
  // Its function, and its source if the PTX has line tables.
  Place place;
};

// `number` counts from 1.
PtxLine FindPtxLine(std::string_view ptx, uint32_t number);

}  // namespace kiln::nvptx

#endif  // KILN_TARGETS_NVPTX_PTX_LINES_H_
