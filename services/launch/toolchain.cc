#include "services/launch/toolchain.h"

#include <filesystem>
#include <system_error>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/status_macros.h"
#include "services/launch/compilers.h"
#include "services/launch/real_compiler.h"
#include "services/steps/scratch.h"

namespace kiln::launch {

namespace fs = std::filesystem;

absl::StatusOr<std::set<std::pair<std::string, std::string>>> ProgramsOf(
    const std::string& compiler) {
  // A link of that name to kiln-launch does not count.
  std::string path = FindRealCompiler(compiler);
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored))
    return absl::InvalidArgumentError("there is no program " + compiler);
  path = fs::absolute(path, ignored);
  const Compiler kind = CompilerAt(path);
  std::set<std::pair<std::string, std::string>> programs;
  if (kind == Compiler::kPtxas) programs.emplace("ptxas", path);
  if (kind == Compiler::kOther) programs.emplace("host", path);
  if (kind == Compiler::kPtxas || kind == Compiler::kOther) return programs;

  KILN_ASSIGN_OR_RETURN(const Scratch folder, Scratch::Create());
  KILN_ASSIGN_OR_RETURN(const Scratch work, Scratch::Create());
  KILN_RETURN_IF_ERROR(work.Write("empty.cu", ""));
  // Only the first has to work.
  const std::vector<Words> calls =
      kind == Compiler::kNvcc
          ? std::vector<Words>{{}, {"-ccbin", "g++"}}
          : std::vector<Words>{{"-x", "hip", "-nogpulib", "-nogpuinc",
                                "--offload-arch=gfx90a"}};
  for (const Words& flags : calls) {
    Call call = {path, flags, folder.path()};
    call.arguments.insert(call.arguments.end(),
                          {"-c", work.path() + "/empty.cu", "-o", "empty.o"});
    Watch unused(nullptr, "");
    const absl::StatusOr<Plan> plan = AskForPlan(kind, call, unused, {});
    if (!plan.ok() && &flags != &calls.front()) continue;
    if (!plan.ok()) {
      return absl::InvalidArgumentError(absl::StrCat(
          path, " does not tell its plan: ", plan.status().message()));
    }
    for (const Step& step : plan->steps) {
      if (step.job) programs.emplace(step.job->kind, step.command[0]);
    }
  }
  return programs;
}

}  // namespace kiln::launch
