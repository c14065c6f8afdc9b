#include "inputs/source/clang/pragmas.h"

#include <string>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace kiln::source {
namespace {

// clang-format off
constexpr llvm::StringLiteral kStarts[] = {
    // Their effect ends with the next statement, or is a message.
    "GCC unroll ", "GCC warning ", "clang loop ", "message ", "nounroll ", "unroll ",
    // It is saved.
    "GCC poison ", "GCC system_header ", "STDC FP_CONTRACT ", "clang force_cuda_host_device ",
    "clang fp contract ", "clang fp reassociate ", "clang system_header ", "once ", "pack ",
    // It is saved, or comes in pairs.
    "GCC diagnostic ", "GCC visibility ", "clang attribute ", "clang diagnostic ",
    "pop_macro ", "push_macro ",
    // clang ignores these.
    "GCC ivdep ", "diag_", "endregion ", "hd_warning_disable ", "mark ", "nv_", "omp ", "region ",
    "warning "};
// clang-format on

}  // namespace

bool SurvivesPrecompiling(llvm::StringRef text) {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(text.take_until([](char each) { return each == '\n'; }),
                    words, " \t\r(\"/");
  const std::string line = llvm::join(words, " ") + " ";
  return !llvm::is_contained(words, "eval_method") &&
         llvm::any_of(kStarts, [&](llvm::StringRef start) {
           return line.starts_with(start);
         });
}

}  // namespace kiln::source
