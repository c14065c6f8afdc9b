// Between a job and NVIDIA's assembler: options become flags, and its messages
// diagnostics.

#ifndef KILN_TARGETS_NVPTX_ASSEMBLER_JOB_H_
#define KILN_TARGETS_NVPTX_ASSEMBLER_JOB_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "core/diagnostics.h"
#include "core/job.h"
#include "targets/nvptx/assembler.h"
#include "targets/nvptx/assembler_log.h"

namespace kiln::nvptx {

inline constexpr uint32_t kMaxRegisters = 255;

absl::Status CheckAssemblerSupports(const Assembler& assembler, const Job& job,
                                    Diagnostics& diagnostics);

struct PtxFacts {
  size_t kernels = 0;
  bool has_debug_info = false;
  // The request's own text, in which LLVM has not set the register limit.
  bool is_input = false;
};

std::vector<std::string> AssemblerFlags(const Job& job,
                                        const Assembler& assembler,
                                        const PtxFacts& ptx);

// Fails unless there is a cubin. Positions are lines of the module named
// `input`; or, if that is null, of what LLVM made the PTX of.
absl::Status ReportAssemblerLog(const Assembler::Output& output,
                                const AssemblerLog& log, std::string_view ptx,
                                const std::string* input,
                                Diagnostics& diagnostics);

}  // namespace kiln::nvptx

#endif  // KILN_TARGETS_NVPTX_ASSEMBLER_JOB_H_
