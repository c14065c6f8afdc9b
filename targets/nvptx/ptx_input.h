#ifndef KILN_TARGETS_NVPTX_PTX_INPUT_H_
#define KILN_TARGETS_NVPTX_PTX_INPUT_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/diagnostics.h"
#include "core/job.h"
#include "kiln/v1/compiler.pb.h"
#include "targets/nvptx/assembler.h"

namespace kiln::nvptx {

// AssemblyInput::Assemble, with the assembler that the job has chosen.
absl::StatusOr<std::string> AssemblePtx(const Assembler& assembler,
                                        const Job& job, const std::string& name,
                                        std::string_view text,
                                        v1::CompileResult& result,
                                        Diagnostics& diagnostics);

}  // namespace kiln::nvptx

#endif  // KILN_TARGETS_NVPTX_PTX_INPUT_H_
