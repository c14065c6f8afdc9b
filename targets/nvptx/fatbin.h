#ifndef KILN_TARGETS_NVPTX_FATBIN_H_
#define KILN_TARGETS_NVPTX_FATBIN_H_

#include <filesystem>
#include <memory>

#include "core/packer.h"

namespace kiln::nvptx {

// Packs with NVIDIA's nvFatbin, which it loads from `library` at the first use.
// Call this before the process is sandboxed.
std::unique_ptr<Packer> CreateFatbinPacker(std::filesystem::path library);

}  // namespace kiln::nvptx

#endif  // KILN_TARGETS_NVPTX_FATBIN_H_
