#ifndef KILN_CORE_ASSEMBLY_INPUT_H_
#define KILN_CORE_ASSEMBLY_INPUT_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/diagnostics.h"
#include "core/job.h"
#include "kiln/v1/compiler.pb.h"

namespace kiln {

// Takes a target's assembly text in place of IR, past LLVM.
class AssemblyInput {
 public:
  virtual ~AssemblyInput() = default;

  // For messages, such as "PTX".
  virtual std::string_view language() const = 0;

  // Sees every module, so it has to be quick.
  virtual bool Recognizes(std::string_view text) const = 0;

  // Makes the binary, or the object of a relocatable job, and adds the kernels,
  // the oldest driver and the assembler's log to `result`. Diagnostics call the
  // text `name`.
  virtual absl::StatusOr<std::string> Assemble(
      const Job& job, const std::string& name, std::string_view text,
      v1::CompileResult& result, Diagnostics& diagnostics) const = 0;
};

}  // namespace kiln

#endif  // KILN_CORE_ASSEMBLY_INPUT_H_
