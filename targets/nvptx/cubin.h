#ifndef KILN_TARGETS_NVPTX_CUBIN_H_
#define KILN_TARGETS_NVPTX_CUBIN_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "kiln/v1/kernel.pb.h"

namespace kiln::nvptx {

struct CubinKernel {
  // Its parameters' offsets and sizes, its registers, stack, shared memory,
  // wave size and launch bounds.
  v1::Kernel description;
  // What else each block holds while it is resident.
  uint32_t barriers = 0;
  uint32_t virtual_resources = 0;
};

struct Cubin {
  // 90 for sm_90 and sm_90a.
  unsigned capability = 0;
  // A cubin does not tell sm_100f from sm_100.
  std::string architecture;
  bool is_relocatable = false;
  // Whether it has shared variables that a linker has yet to give to kernels.
  bool has_unplaced_shared_memory = false;
  std::vector<CubinKernel> kernels;
};

// DATA_LOSS if the file is damaged.
absl::StatusOr<Cubin> ParseCubin(std::string_view cubin);

// Only the kernels' descriptions.
absl::StatusOr<std::vector<v1::Kernel>> ReadCubin(std::string_view cubin);

}  // namespace kiln::nvptx

#endif  // KILN_TARGETS_NVPTX_CUBIN_H_
