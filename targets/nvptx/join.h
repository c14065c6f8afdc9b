// Joining the PTX of a module's parts. Linking their cubins instead would
// change the code: the assembler gives relocatable code more registers.

#ifndef KILN_TARGETS_NVPTX_JOIN_H_
#define KILN_TARGETS_NVPTX_JOIN_H_

#include <span>
#include <string>
#include <string_view>

#include "targets/nvptx/describe.h"

namespace kiln::nvptx {

// Adds to a part's PTX what describing its kernels will need.
void RecordCallees(const Callees& callees, std::string& ptx);

struct JoinedPtx {
  std::string text;
  Callees callees;
};

// No two of `parts` define the same symbol.
JoinedPtx JoinPtx(std::span<const std::string_view> parts);

}  // namespace kiln::nvptx

#endif  // KILN_TARGETS_NVPTX_JOIN_H_
