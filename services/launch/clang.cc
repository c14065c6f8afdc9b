#include "services/launch/clang.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/status_macros.h"
#include "re2/re2.h"

namespace kiln::launch {
namespace {

namespace fs = std::filesystem;

constexpr char kActions[] = "-S|-emit-(obj|llvm|llvm-bc|llvm-uselists)";
constexpr char kRuleFlags[] = "-MP|-sys-header-deps|-module-file-deps";
constexpr char kRuleFlagsWithValue[] = "-dependency-file|-MT";

void NameModule(bool keeps_id, const ModuleName& name, Words& words) {
  const std::string hash = name.hash.substr(0, 16);
  // A job names its module so, and some symbols hold a hash of that name.
  const bool is_renamed =
      HasWord(words, "-") && !HasWord(words, "-debug-info-kind=.*");
  for (size_t i = 1; i < words.size(); ++i) {
    if (words[i].starts_with("-cuid=") && !keeps_id) words[i] = "-cuid=" + hash;
    if (words[i - 1] == "-main-file-name" && is_renamed)
      words[i] = absl::StrCat(hash, "/", words[i]);
  }
}

class Reader {
 public:
  explicit Reader(const Call& call) : call_(call), namer_(call.folder) {}

  absl::StatusOr<Plan> Read(const EndedChild& answer) && {
    static const LazyRE2 kBanner = {
        R"(.*clang version .*|(Target|Thread model|InstalledDir|Build config|.*onfiguration file.*): .*| \(in-process\))"};
    plan_.output = answer.output;
    for (const absl::string_view text :
         absl::StrSplit(answer.errors, '\n', absl::SkipEmpty())) {
      const std::string line(text);
      if (line.starts_with(" \"")) {
        KILN_ASSIGN_OR_RETURN(Words words, SplitCommand(line));
        KILN_RETURN_IF_ERROR(AddStep(std::move(words)));
      } else if (absl::StrContains(line, "error: ")) {
        // Before clang 17, the exit status does not tell.
        return absl::AbortedError(line);
      } else if (!RE2::FullMatch(line, *kBanner)) {
        absl::StrAppend(&plan_.errors, line, "\n");
      }
    }
    if (plan_.source.empty() || plan_.result.first.empty())
      return NoCompile("it compiles no CUDA or HIP");
    // Each side writes the dependency file, and the last one's stays.
    if (rule_maker_) {
      Step& step = plan_.steps[*rule_maker_];
      step.command.insert(step.command.end(), rule_flags_.begin(),
                          rule_flags_.end());
      step.outputs.push_back(plan_.dependencies.first);
    }
    plan_.name_module =
        std::bind_front(NameModule, HasWord(call_.arguments, "-cuid=.*"));
    return std::move(plan_);
  }

 private:
  absl::Status AddStep(Words words) {
    static const LazyRE2 kPacker = {
        "(clang-offload-(bundler|packager)|llvm-offload-binary)(-[0-9]+)?"};
    const std::string program = fs::path(words[0]).filename();
    Step step = namer_.StepOf(std::move(words));
    KILN_RETURN_IF_ERROR(namer_.TakeResult(
        {"-o", "--output-file", "--create", "-output=", "-outputs="}, step,
        plan_));
    if (step.command.size() > 1 && step.command[1] == "-cc1") {
      KILN_RETURN_IF_ERROR(ReadFrontEnd(step));
    } else if (plan_.source.empty()) {
      return NoCompile("it links, or compiles no CUDA or HIP");
    } else if (program == "ptxas" || program == "fatbinary") {
      step.job = namer_.JobOf(program, step);
    } else if (HasWord(step.command, "elf64_amdgpu")) {
      step.job = namer_.JobOf("lld", step);
    } else if (!RE2::FullMatch(program, *kPacker)) {
      // Those take no time, and may run other programs.
      return absl::StrContains(program, "ld") ||
                     absl::StrContains(program, "link")
                 ? NoCompile("it links")
                 : UnknownPlan(program);
    }
    plan_.steps.push_back(std::move(step));
    return absl::OkStatus();
  }

  // A job takes the source with its includes pasted in, and its macros as they
  // are. Text with no macros would get other warnings, and break
  // `#pragma unroll N`.
  absl::Status ReadFrontEnd(Step& step) {
    Words& command = step.command;
    const std::string language = ValueOf(command, "-x");
    if ((language != "cuda" && language != "hip") ||
        !HasWord(command, kActions) || command.end()[-3] != "-x")
      return NoCompile("it compiles no CUDA or HIP");
    if (!plan_.source.empty() && plan_.source != command.back())
      return NoCompile("it has several sources");
    plan_.source = command.back();
    const bool is_debug = HasWord(command, "-debug-info-kind=.*");
    plan_.has_debug_info |= is_debug;
    plan_.packs_strings |= HasWord(command, "-emit-llvm-bc|-flto.*");
    plan_.can_be_linked =
        !HasWord(command, "-fcuda-is-device") || HasWord(command, "-fgpu-rdc");
    TakeRuleFlags(command);

    // The files of earlier steps are not there yet.
    Words preprocess = Without(
        command, absl::StrCat(kActions, "|-fembed-offload-object=.*").c_str(),
        "-o|-fcuda-include-gpubinary");
    preprocess.insert(preprocess.end(), {"-E", "-o"});
    Job job = namer_.JobOf("clang", step);
    job.expanded = namer_.NewName(".ii");
    plan_.steps.push_back({.command = preprocess,
                           .outputs = {job.expanded},
                           .is_preprocessing = true,
                           .is_quiet = true});
    plan_.steps.back().command.push_back(namer_.PathOf(job.expanded));

    job.standard_input = namer_.NewName(".ii");
    job.inputs.insert(job.inputs.begin(), job.standard_input);
    job.prepare = std::move(preprocess);
    job.prepare.insert(job.prepare.end(), {namer_.PathOf(job.standard_input),
                                           "-frewrite-includes"});
    Detach(job, is_debug);
    step.job = std::move(job);
    return absl::OkStatus();
  }

  void TakeRuleFlags(Words& command) {
    if (const std::string path = ValueOf(command, "-dependency-file");
        !path.empty()) {
      plan_.dependencies = {namer_.NewName(".d"), path};
      rule_maker_ = plan_.steps.size();
      rule_flags_ = {"-dependency-file",
                     namer_.PathOf(plan_.dependencies.first)};
      const RE2 flags(kRuleFlags);
      for (size_t i = 1; i < command.size(); ++i) {
        if (command[i] == "-MT" || command[i - 1] == "-MT" ||
            RE2::FullMatch(command[i], flags))
          rule_flags_.push_back(command[i]);
      }
    }
    command = Without(command, kRuleFlags, kRuleFlagsWithValue);
  }

  // Takes the caller's paths out of the arguments.
  void Detach(Job& job, bool is_debug) {
    Words& words = job.arguments;
    words.back() = "-";
    const std::string file =
        is_debug ? plan_.source : ValueOf(words, "-main-file-name");
    words = Without(
        words,
        is_debug ? "-fcoverage-(compilation-dir|prefix-map)=.*"
                 : "-f(coverage|debug)-(compilation-dir|prefix-map)=.*",
        "-main-file-name|-resource-dir|-I|-i(quote|dirafter|nclude|sysroot)|"
        "-(internal-|internal-externc-|c-|cxx-|objc-|objcxx-)?isystem");
    // Free text passes only where it cannot be taken for a flag or a path.
    words.insert(words.end() - 1, {"-main-file-name", file});
    for (size_t i = 1; i < words.size(); ++i) {
      if (words[i - 1] == "-D" || words[i - 1] == "-U") {
        words[i - 1] += words[i];
        words.erase(words.begin() + static_cast<ptrdiff_t>(i--));
      }
      if (!words[i - 1].starts_with("-mlink-")) continue;
      const std::string& name = namer_.NameOf(words[i]);
      plan_.given[name] = std::exchange(words[i], name);
      if (std::ranges::count(job.inputs, name) == 0) job.inputs.push_back(name);
    }
    if (HasWord(words, "-pedantic.*|-W(error=)?(pedantic|everything|gnu.*)"))
      words.emplace_back("-Wno-gnu-line-marker");
  }

  const Call& call_;
  Namer namer_;
  Plan plan_;
  std::optional<size_t> rule_maker_;
  Words rule_flags_;
};

}  // namespace

absl::StatusOr<Plan> ReadClangPlan(const Call& call, const EndedChild& answer) {
  // The driver itself does what these ask for.
  for (const char* flags : {"-v|--verbose|-###", "-MJ.*", "--?save-temps.*",
                            "-fproc-stat-report.*", "-gen-cdb.*"}) {
    if (HasWord(call.arguments, flags)) return UnknownFlag(flags);
  }
  return Reader(call).Read(answer);
}

}  // namespace kiln::launch
