#include "services/launch/compilers.h"

#include <filesystem>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/status_macros.h"
#include "services/base/environment.h"
#include "services/launch/clang.h"
#include "services/launch/nvcc.h"
#include "services/steps/tool.h"

namespace kiln::launch {
namespace {

namespace fs = std::filesystem;

// ptxas is its own only step.
absl::StatusOr<Plan> PlanOfPtxas(const Call& call) {
  Words command = call.arguments;
  if (!HasWord(command, "(-o|--output-file)(=.*)?"))
    command.insert(command.end(), {"-o", "elf.o"});
  command.insert(command.begin(), call.compiler);
  Namer namer(call.folder);
  Plan plan = {.has_debug_info = true, .can_be_linked = false};
  Step step = {.command = command};
  KILN_RETURN_IF_ERROR(namer.TakeResult(
      {"-o", "-o=", "--output-file", "--output-file="}, step, plan));
  Job job = namer.JobOf("ptxas", step);
  for (std::string& word : job.arguments) {
    std::error_code ignored;
    if (word == plan.result.first || !fs::is_regular_file(word, ignored))
      continue;
    job.inputs.push_back(namer.NewName(".ptx"));
    plan.given[job.inputs.back()] = std::exchange(word, job.inputs.back());
  }
  if (job.inputs.size() != 1) return NoCompile("it has not exactly one input");
  step.job = std::move(job);
  plan.steps.push_back(std::move(step));
  return plan;
}

absl::StatusOr<Plan> PlanOfDriver(Compiler compiler, const Call& call,
                                  Watch& watch, const CallContext& context) {
  Words command = {call.compiler,
                   compiler == Compiler::kNvcc ? "--dryrun" : "-###"};
  command.insert(command.end(), call.arguments.begin(), call.arguments.end());
  KILN_ASSIGN_OR_RETURN(
      const EndedChild answer,
      RunChild(
          command,
          // nvcc asks gcc for its version, perhaps through a link to ccache.
          {.environment =
               EnvironmentWith({"TMPDIR=" + call.folder, "CCACHE_DISABLE=1"}),
           .observer = &watch},
          context));
  if (answer.wait_status != 0)
    return absl::AbortedError(
        absl::StrCat("the compiler refuses the call: ",
                     absl::StripAsciiWhitespace(answer.errors).substr(0, 500)));
  if (compiler != Compiler::kNvcc) return ReadClangPlan(call, answer);
  std::string other_flags = absl::StrCat(Environment("NVCC_PREPEND_FLAGS"), " ",
                                         Environment("NVCC_APPEND_FLAGS"));
  for (const std::string& file : NvccOptionsFiles(call.arguments))
    absl::StrAppend(&other_flags, " ", watch.Read(file).value_or(""));
  return ReadNvccPlan(call, answer, other_flags);
}

}  // namespace

Compiler CompilerAt(const std::string& path) {
  const std::string name = fs::path(path).filename();
  if (name.starts_with("nvcc")) return Compiler::kNvcc;
  if (name.starts_with("hipcc")) return Compiler::kHipcc;
  if (name.starts_with("ptxas")) return Compiler::kPtxas;
  return absl::StrContains(name, "clang") ? Compiler::kClang : Compiler::kOther;
}

Words FilesOfFlags(const Call& call) {
  Words files = NvccOptionsFiles(call.arguments);
  for (const std::string& word : call.arguments) {
    if (word.starts_with('@')) files.push_back(word.substr(1));
  }
  return files;
}

absl::StatusOr<Plan> AskForPlan(Compiler compiler, const Call& call,
                                Watch& watch, const CallContext& context) {
  if (compiler == Compiler::kOther) return NoCompile("it is no GPU compiler");
  // These can be read only once.
  if (HasWord(call.arguments, "-|(.*[@=])?/(dev/(stdin|fd/.*)|proc/.*)"))
    return NoCompile("it reads a pipe");
  // Jobs get no variables, and these would change what they do.
  if (HasWord(EnvironmentWith({}),
              "((NV_|LIB)?NVVM_[A-Z0-9_]*|GCC_(EXEC_PREFIX|COMPARE_DEBUG)|"
              "COMPILER_PATH|"
              "(DEPENDENCIES_OUTPUT|SUNPRO_DEPENDENCIES)|HIPCC_VERBOSE|CC_"
              "PRINT_[A-Z_]*)=.+"))
    return UnknownFlag("a variable that changes the compiler's steps");

  KILN_ASSIGN_OR_RETURN(Plan plan,
                        compiler == Compiler::kPtxas
                            ? PlanOfPtxas(call)
                            : PlanOfDriver(compiler, call, watch, context));
  if (plan.dependencies.second == "-")
    return NoCompile("it writes to standard output");
  std::string search_path = Environment("PATH");
  for (const std::string& variable : plan.variables) {
    if (variable.starts_with("PATH=")) search_path = variable.substr(5);
  }
  for (Step& step : plan.steps) {
    if (step.command.empty()) continue;
    const std::string path = FindProgram(step.command[0], search_path, &watch);
    if (path.empty())
      return absl::AbortedError("there is no " + step.command[0]);
    step.command[0] = path;
    if (step.job && !step.job->prepare.empty()) step.job->prepare[0] = path;
  }
  plan.variables.push_back("TMPDIR=" + call.folder);
  return plan;
}

}  // namespace kiln::launch
