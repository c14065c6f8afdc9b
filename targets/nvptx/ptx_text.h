// What Kiln reads of anyone's PTX. Only the assembler checks it.

#ifndef KILN_TARGETS_NVPTX_PTX_TEXT_H_
#define KILN_TARGETS_NVPTX_PTX_TEXT_H_

#include <string>
#include <string_view>
#include <vector>

#include "targets/nvptx/describe.h"

namespace kiln::nvptx {

// The architecture that ".target" names. Empty if that is not in its place.
std::string_view TargetOfPtx(std::string_view ptx);

// Whether the first word after the comments is one of a header's directives.
bool IsPtx(std::string_view text);

struct PtxFunctions {
  // Those that are defined, in the text's order.
  std::vector<std::string> kernels;
  // A function whose address is taken counts as called.
  Callees callees;
};

PtxFunctions ReadPtxFunctions(std::string_view ptx);

}  // namespace kiln::nvptx

#endif  // KILN_TARGETS_NVPTX_PTX_TEXT_H_
