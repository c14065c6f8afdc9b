#ifndef KILN_TARGETS_NVPTX_INSPECT_FATBIN_READER_H_
#define KILN_TARGETS_NVPTX_INSPECT_FATBIN_READER_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace kiln::nvptx {

struct FatbinEntry {
  // There are other values.
  enum class Kind : uint16_t { kPtx = 1, kCubin = 2, kLto = 8 };

  Kind kind;
  std::string architecture;
  // After decompression.
  uint64_t size_bytes;
  // Only of a cubin, and only while it is visited.
  std::string_view cubin;
};

bool IsFatbin(std::string_view file);

// `file` may be several fatbins in a row, as a program's section .nv_fatbin is.
// An error, also one from `visit`, names the entry.
absl::Status ForEachFatbinEntry(
    std::string_view file,
    llvm::function_ref<absl::Status(const FatbinEntry&)> visit);

}  // namespace kiln::nvptx

#endif  // KILN_TARGETS_NVPTX_INSPECT_FATBIN_READER_H_
