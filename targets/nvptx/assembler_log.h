#ifndef KILN_TARGETS_NVPTX_ASSEMBLER_LOG_H_
#define KILN_TARGETS_NVPTX_ASSEMBLER_LOG_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "llvm/ADT/StringMap.h"

namespace kiln::nvptx {

// What `ptxas` prints with --verbose or --warn-on-spills.
struct AssemblerLog {
  struct Message {
    bool is_error = false;
    // In the PTX; 0 if the message has none.
    uint32_t line = 0;
    std::string text;
  };

  struct Spills {
    uint32_t store_bytes = 0;
    uint32_t load_bytes = 0;
  };

  static AssemblerLog Parse(std::string_view text);

  // A function is compiled anew for each kernel that calls it. If the log does
  // not say for which, this is the most for any.
  Spills SpillsOf(llvm::StringRef function, llvm::StringRef kernel) const;

  std::vector<Message> messages;
  // By function.
  llvm::StringMap<Spills> most_spills;
  // By kernel, and then by function.
  llvm::StringMap<llvm::StringMap<Spills>> spills;
};

}  // namespace kiln::nvptx

#endif  // KILN_TARGETS_NVPTX_ASSEMBLER_LOG_H_
