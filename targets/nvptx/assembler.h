#ifndef KILN_TARGETS_NVPTX_ASSEMBLER_H_
#define KILN_TARGETS_NVPTX_ASSEMBLER_H_

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "targets/nvptx/architectures.h"

namespace kiln::nvptx {

// NVIDIA's PTX assembler, as a library or as a program.
class Assembler {
 public:
  struct Output {
    bool succeeded = false;
    std::string cubin;
    // Errors, warnings and the report, in ptxas's format.
    std::string log;
  };

  virtual ~Assembler() = default;

  // The CUDA release that it belongs to.
  virtual Version release() const = 0;

  virtual bool Supports(const Architecture& architecture) const = 0;

  // Changes with the assembler, unless that is part of the plugin's own file.
  virtual std::string identity() const = 0;

  // Says that Assemble is about to be called, so that it can get ready while
  // LLVM works.
  virtual void Anticipate() const {}

  // Refused PTX is an Output; a failed status means that the assembler broke.
  virtual absl::StatusOr<Output> Assemble(
      const std::string& ptx, const std::vector<std::string>& flags) const = 0;
};

// The nvPTXCompiler library, in this process.
absl::StatusOr<std::unique_ptr<Assembler>> CreateBuiltInAssembler();

// Runs the `ptxas` at `path`, now to learn its version and then for each job.
absl::StatusOr<std::unique_ptr<Assembler>> CreateProgramAssembler(
    const std::filesystem::path& path);

}  // namespace kiln::nvptx

#endif  // KILN_TARGETS_NVPTX_ASSEMBLER_H_
