#include "targets/nvptx/assembler_job.h"

#include <algorithm>
#include <utility>

#include "core/status_macros.h"
#include "core/text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include "targets/nvptx/ptx_lines.h"

namespace kiln::nvptx {
namespace {

// The assembler's full report takes a time that grows with their square.
constexpr size_t kMostVerboseKernels = 128;

// The cubin records this number, so it cannot follow the machine's cores.
constexpr int kAssemblerThreads = 4;
// With threads it keeps 0.5 MB for each kernel, and gains nothing on thousands.
constexpr size_t kMostThreadedKernels = 1024;
constexpr Version kFirstThreadedRelease = {13, 0};

// With padding, or behind an indirect call, which the checks cannot count.
bool ReportSharedLimit(llvm::StringRef message, Diagnostics& diagnostics) {
  const llvm::Regex pattern(
      "'(.*)' uses too much shared data .(0x[0-9a-f]+) bytes, (0x[0-9a-f]+) "
      "max");
  llvm::SmallVector<llvm::StringRef> found;
  uint64_t bytes = 0, limit = 0;
  if (!pattern.match(message, &found) || !llvm::to_integer(found[2], bytes) ||
      !llvm::to_integer(found[3], limit)) {
    return false;
  }
  diagnostics
      .Error(codes::kTooMuchSharedMemory,
             Format("the kernel has {0} bytes of static shared memory, and the "
                    "architecture allows {1}",
                    bytes, limit),
             {.function = found[1].str()})
      .IgnoreError();
  return true;
}

}  // namespace

absl::Status CheckAssemblerSupports(const Assembler& assembler, const Job& job,
                                    Diagnostics& diagnostics) {
  if (assembler.Supports(*FindArchitecture(job.architecture)))
    return absl::OkStatus();
  return diagnostics.Error(
      codes::kNoMachineCode,
      Format("the assembler (CUDA {0}) makes no machine code for {1}; ask for "
             "PTX (--emit asm), or choose another assembler (--assembler)",
             assembler.release().ToString(), job.architecture));
}

std::vector<std::string> AssemblerFlags(const Job& job,
                                        const Assembler& assembler,
                                        const PtxFacts& ptx) {
  const v1::CompileOptions& options = job.options;
  const v1::PtxOptions& input =
      ptx.is_input ? options.nvptx().ptx() : v1::PtxOptions::default_instance();
  const bool wants_log = input.assembler_log();
  const bool is_verbose = ptx.kernels <= kMostVerboseKernels;
  std::vector<std::string> flags = {"--gpu-name=" + job.architecture};
  if (wants_log || is_verbose) flags.emplace_back("--verbose");
  if (wants_log || !is_verbose) flags.emplace_back("--warn-on-spills");

  if (ptx.has_debug_info && options.debug_info() == v1::DEBUG_INFO_FULL) {
    flags.emplace_back("--device-debug");
    if (!input.merge_debug_blocks())
      flags.insert(flags.end(),
                   {"--dont-merge-basicblocks", "--return-at-end"});
  } else {
    // Its default is 3 too, but gives way to a ".target" that says "debug".
    if (!ptx.is_input || job.optimization_level() != 3)
      flags.push_back(Format("--opt-level={0}", job.optimization_level()));
    if (ptx.has_debug_info && options.debug_info() == v1::DEBUG_INFO_LINES)
      flags.emplace_back("--generate-line-info");
  }
  if (input.suppress_debug_info()) flags.emplace_back("--suppress-debug-info");
  // Threads would shuffle the log.
  if (options.split() == v1::SPLIT_AUTO && ptx.kernels > 1 && !wants_log &&
      ptx.kernels <= kMostThreadedKernels &&
      assembler.release() >= kFirstThreadedRelease) {
    flags.push_back(Format("--split-compile={0}", kAssemblerThreads));
  }
  if (options.nvptx().triton_register_allocation())
    flags.emplace_back("--regAllocOptLevel=2");
  if (job.ForbidsFma()) flags.emplace_back("--fmad=false");
  if (options.relocatable()) flags.emplace_back("--compile-only");
  const uint32_t registers = std::min(options.max_registers(), kMaxRegisters);
  if (registers != 0 && ptx.is_input) {
    flags.push_back(Format("--maxrregcount={0}", registers));
  } else if (registers != 0 && options.relocatable()) {
    flags.push_back(Format("--device-function-maxrregcount={0}", registers));
  }
  return flags;
}

absl::Status ReportAssemblerLog(const Assembler::Output& output,
                                const AssemblerLog& log, std::string_view ptx,
                                const std::string* input,
                                Diagnostics& diagnostics) {
  // Finding a line takes a pass over the PTX.
  constexpr size_t kMaxMessages = 100;
  for (const auto& message :
       llvm::ArrayRef(log.messages).take_front(kMaxMessages)) {
    if (ReportSharedLimit(message.text, diagnostics)) continue;
    // It is about the declaration of cyclic-initializer: Kiln has refused what
    // is really undefined.
    if (input == nullptr && !message.is_error &&
        message.text.starts_with("Unresolved extern variable"))
      continue;
    std::string text = message.text;
    Place place;
    if (input != nullptr) {
      place = {*input, message.line};
    } else if (message.line != 0) {
      PtxLine line = FindPtxLine(ptx, message.line);
      text += Format("\n  in the PTX: {0}", line.text);
      place = std::move(line.place);
      place.lacks_position &= message.is_error;
    }
    if (message.is_error) {
      diagnostics.Error(codes::kAssemblerError, text, place).IgnoreError();
    } else {
      diagnostics.Warning(codes::kAssemblerWarning, text, place);
    }
  }
  KILN_RETURN_IF_ERROR(diagnostics.status());
  if (output.succeeded) return absl::OkStatus();
  return absl::InternalError("NVIDIA's assembler failed: " + output.log);
}

}  // namespace kiln::nvptx
