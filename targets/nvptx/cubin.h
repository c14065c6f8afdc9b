#ifndef KILN_TARGETS_NVPTX_CUBIN_H_
#define KILN_TARGETS_NVPTX_CUBIN_H_

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "kiln/v1/kernel.pb.h"

namespace kiln::nvptx {

// What a cubin records of each kernel: its parameters' offsets and sizes, its
// registers, stack and shared memory. DATA_LOSS if the file is damaged.
absl::StatusOr<std::vector<v1::Kernel>> ReadCubin(std::string_view cubin);

}  // namespace kiln::nvptx

#endif  // KILN_TARGETS_NVPTX_CUBIN_H_
