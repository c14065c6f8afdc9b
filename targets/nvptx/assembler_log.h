#ifndef KILN_TARGETS_NVPTX_ASSEMBLER_LOG_H_
#define KILN_TARGETS_NVPTX_ASSEMBLER_LOG_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "llvm/ADT/StringMap.h"

namespace kiln::nvptx {

// What `ptxas --verbose` prints.
struct AssemblerLog {
  struct Message {
    bool is_error = false;
    // In the PTX; 0 if the message has none.
    uint32_t line = 0;
    std::string text;
  };

  struct Frame {
    uint32_t stack_bytes = 0;
    uint32_t spill_store_bytes = 0;
    uint32_t spill_load_bytes = 0;
  };

  struct Entry {
    std::optional<uint32_t> registers;
    uint32_t shared_bytes = 0;
    uint32_t cumulative_stack_bytes = 0;
    // Of the kernel, and of the functions that were compiled for it.
    llvm::StringMap<Frame> frames;
  };

  static AssemblerLog Parse(std::string_view text);

  std::vector<Message> messages;
  // By kernel.
  llvm::StringMap<Entry> entries;
  // By function, whichever kernel it was compiled for.
  llvm::StringMap<Frame> frames;
};

}  // namespace kiln::nvptx

#endif  // KILN_TARGETS_NVPTX_ASSEMBLER_LOG_H_
