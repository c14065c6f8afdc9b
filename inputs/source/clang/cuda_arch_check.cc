#include "inputs/source/clang/cuda_arch_check.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "core/diagnostics.h"
#include "inputs/source/clang/arguments.h"
#include "inputs/source/clang/cuda_arch.h"
#include "inputs/source/clang/preprocess.h"
#include "llvm/ADT/StringSet.h"

namespace kiln::source {

void CheckCudaArch(const Setup& setup, Translation& translation) {
  const FrontendJob& job = setup.job;
  if (IsOpenCl(job) || ReadsAsCuda(job) ||
      std::ranges::any_of(job.macros(), IsCudaArch))
    return;
  std::map<std::string, std::string> contents;
  llvm::StringSet<> suspects;
  for (auto& [name, content] : UsersFiles(setup, translation)) {
    if (KnowsOnlyCudaArch(content, job.language()))
      suspects.insert(ToUtf8(name));
    contents[ToUtf8(name)] = std::move(content);
  }
  if (suspects.empty()) return;
  Translation search = Preprocess(
      setup, {std::string(kBuiltIn) + "/include/kiln_no_cuda_arch.h"});
  v1::CompileResult errors;
  for (v1::Diagnostic& use : *search.mutable_result()->mutable_diagnostics()) {
    const auto file = contents.find(use.position().file());
    if (file == contents.end() ||
        !llvm::StringRef(use.message()).contains("poisoned"))
      continue;
    if (DefinesCudaArch(file->second, use.position().line())) return;
    if (!suspects.erase(file->first)) continue;
    use.set_message(
        "__CUDA_ARCH__ is not defined for AMD, so the code that it chooses "
        "would be left out: "
        "test __HIP_DEVICE_COMPILE__ too in this file, or choose a value with "
        "-D__CUDA_ARCH__=N");
    *errors.add_diagnostics() = std::move(use);
    errors.set_outcome(v1::OUTCOME_INVALID_INPUT);
  }
  translation.mutable_result()->MergeFrom(errors);
}

}  // namespace kiln::source
