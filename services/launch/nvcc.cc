#include "services/launch/nvcc.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/status_macros.h"
#include "re2/re2.h"
#include "services/launch/nvcc_rule.h"

namespace kiln::launch {
namespace {

namespace fs = std::filesystem;

// What these do is not in the plan, or not in its temporary files.
constexpr char kUnplanned[] =
    R"((?:^|[\s"'])(--?(?:v|verbose|time|dryrun|keep|save-temps|clean|clean-targets|run|objtemp|objdir-as-tempdir))(?:$|[\s"'=]))";

// The values of an option, after a space or an equals sign.
Words ValuesOf(const Words& words, const std::string& name,
               const std::string& short_name) {
  Words values;
  for (size_t i = 0; i < words.size(); ++i) {
    for (const std::string& flag : {name, short_name}) {
      if (words[i] == flag && i + 1 < words.size())
        values.push_back(words[i + 1]);
      if (words[i].starts_with(flag + "="))
        values.push_back(words[i].substr(flag.size() + 1));
    }
  }
  return values;
}

// 0 if no word starts so.
int NumberAfter(const Words& words, absl::string_view start) {
  for (absl::string_view word : words) {
    if (int number = 0;
        absl::ConsumePrefix(&word, start) && absl::SimpleAtoi(word, &number))
      return number;
  }
  return 0;
}

// nvcc names a module after its path and its first external definition. With
// none, it takes its process's number, or from release 13 a seed.
constexpr char kSeed[] = "0x6b696c6e";

bool LacksDefinition(absl::string_view module_id) {
  static const LazyRE2 kRandom = {R"(_([0-9a-f]{8}_\d+|6b696c6e)\s*$)"};
  return RE2::PartialMatch(std::string(module_id), *kRandom);
}

// It leaves out the text, so that an edit keeps the names in the PTX.
void NameModule(bool takes_seed, const ModuleName& name, Words& words) {
  const auto path = std::ranges::find(words, "--orig_src_path_name");
  if (words.end() - path < 2) return;
  // A seed of the user's may be the same for all files.
  takes_seed &= std::ranges::count(words, "--frandom-seed") == 0;
  path[1] = takes_seed ? name.place : name.result + name.place;
  if (takes_seed && std::ranges::count(words, "--gen_module_id_file") > 0)
    words.insert(path,
                 {"--frandom-seed", name.result.empty() ? kSeed : name.result});
}

class Reader {
 public:
  Reader(const Call& call, const std::string& other_flags)
      : call_(call), other_flags_(other_flags), namer_(call.folder) {}

  absl::StatusOr<Plan> Read(const EndedChild& answer) && {
    plan_.output = answer.output;
    for (absl::string_view line :
         absl::StrSplit(answer.errors, '\n', absl::SkipEmpty())) {
      if (absl::ConsumePrefix(&line, "#$ ")) {
        KILN_RETURN_IF_ERROR(ReadLine(std::string(line)));
      } else {
        absl::StrAppend(&plan_.errors, line, "\n");
      }
    }
    if (plan_.source.empty() || plan_.result.first.empty())
      return NoCompile("it compiles no CUDA");
    KILN_RETURN_IF_ERROR(AddRule());
    DropUnusedOutputs();
    plan_.name_module = std::bind_front(NameModule, release_ >= 13);
    return std::move(plan_);
  }

 private:
  absl::Status ReadLine(std::string line) {
    static const LazyRE2 kVariable = {R"(([A-Z_a-z0-9]+)=(.*))", RE2::Latin1};
    // With --threads.
    static const LazyRE2 kRedirection = {R"( > \S+_stdout 2>\S+_stderr *$)"};
    if (std::string name, value;
        RE2::FullMatch(line, *kVariable, &name, &value)) {
      if (!plan_.steps.empty()) return UnknownPlan(line);
      if (name == "CICC_PATH") cicc_folder_ = value;
      plan_.variables.push_back(line);
      return absl::OkStatus();
    }
    if (absl::string_view rest = line;
        absl::ConsumePrefix(&rest, "-- Filter Dependencies -- > ")) {
      if (!rule_path_.empty()) return NoCompile("it has several sources");
      rule_path_ = std::string(rest);
      return absl::OkStatus();
    }
    if (line.starts_with("rm " + call_.folder)) return absl::OkStatus();
    RE2::Replace(&line, *kRedirection, "");
    if (line.starts_with("\"$CICC_PATH/"))
      line.replace(1, std::size("$CICC_PATH") - 1, cicc_folder_);
    KILN_ASSIGN_OR_RETURN(Words words, SplitCommand(line));
    return AddStep(std::move(words));
  }

  absl::Status AddStep(Words words) {
    const std::string program = fs::path(words[0]).filename();
    if (program == "nvlink") return NoCompile("it links");
    // Files that one step's output includes, and that another makes.
    for (std::string& word : words) {
      if (!word.starts_with("tmpxft_")) continue;
      word = namer_.NameOf(absl::StrCat(call_.folder, "/", word));
      if (std::ranges::count(included_, word) == 0) included_.push_back(word);
    }
    Step step = namer_.StepOf(std::move(words));
    KILN_RETURN_IF_ERROR(namer_.TakeResult({"-o", "--create="}, step, plan_));
    const Words& command = step.command;
    plan_.packs_strings |= HasWord(command, "-o?lto|-flto.*|--emit-optix-ir");
    if (program == "cudafe++" || program == "cicc") {
      KILN_RETURN_IF_ERROR(ReadFrontEnd(program, step));
    } else if (program == "ptxas" || program == "fatbinary") {
      step.job = namer_.JobOf(program, step);
    } else if (HasWord(command, "-E") && step.inputs.empty() &&
               step.outputs.size() == 1) {
      step.is_preprocessing = true;
      plan_.has_debug_info |=
          HasWord(command, "-g(|[1-3]|gdb.*|dwarf.*|line.*)");
      release_ = NumberAfter(command, "-D__CUDACC_VER_MAJOR__=");
    } else if (HasWord(command, "-c") && step.inputs.size() == 1 &&
               step.outputs.size() == 1) {
      ReadHostCompile(step);
    } else {
      return HasWord(command, "-c") || plan_.source.empty()
                 ? NoCompile("it links, or compiles no CUDA")
                 : UnknownPlan(program);
    }
    plan_.steps.push_back(std::move(step));
    return absl::OkStatus();
  }

  absl::Status ReadFrontEnd(const std::string& program, Step& step) {
    const std::string source = ValueOf(step.command, "--orig_src_path_name");
    if (source.empty()) return UnknownPlan(program);
    if (!plan_.source.empty() && source != plan_.source)
      return NoCompile("it has several sources");
    plan_.source = source;
    gnu_version_ = NumberAfter(step.command, "--gnu_version=");
    if (program == "cudafe++") has_host_code_ = true;
    plan_.can_be_linked =
        has_host_code_ || HasWord(step.command, "--device-c|--partial-link");
    const bool has_lines =
        program == "cicc" && HasWord(step.command, "-generate-line-info");
    plan_.has_debug_info |= has_lines;
    // For PTX alone, cicc does not write that file.
    if (HasWord(step.command, "--gen_module_id_file") &&
        HasWord(step.command, "--gen_c_file_name")) {
      plan_.witness =
          fs::path(ValueOf(step.command, "--module_id_file_name")).filename();
      plan_.lacks_definition = LacksDefinition;
    }
    // These need the sources, or write down the folder that cicc runs in.
    const bool is_debug =
        program == "cicc" && HasWord(step.command, "-g|-show-src");
    plan_.has_debug_info |= is_debug;
    step.job = namer_.JobOf(program, step);
    step.job->needs_caller =
        is_debug ||
        (has_lines &&
         !ValueOf(step.command, "--orig_src_file_name").starts_with('/'));
    return absl::OkStatus();
  }

  // Its text includes headers of the toolkit, so it is preprocessed again.
  void ReadHostCompile(Step& step) {
    const std::string text = namer_.NewName(".ii");
    Job job = namer_.JobOf("host", step);
    job.arguments = Without(
        job.arguments,
        R"(-[IDUx].+|-Wp,-[DU].*|--sysroot=.*|-nostdinc.*|-isystem.+|tmp\d+\.cpp)",
        "-[IDUx]|-i(system|quote|dirafter|nclude|macros|sysroot)");
    job.arguments.insert(job.arguments.end(), {"-x", "c++-cpp-output", text});
    job.inputs = {text};
    job.quotes_source = true;
    job.prepare = Without(step.command, "-c", "-o");
    job.prepare.insert(job.prepare.end(), {"-E", "-o", namer_.PathOf(text)});
    // Macros that are expanded early change unoptimized code a little. Before
    // version 11, gcc misreads raw strings with this flag.
    if (gnu_version_ >= 110000) {
      job.prepare.emplace_back("-fdirectives-only");
      job.arguments.emplace_back("-fdirectives-only");
    }
    step.inputs.insert(step.inputs.end(), included_.begin(), included_.end());
    // clang's preprocessor garbles the text of cudafe++.
    job.needs_caller = gnu_version_ == 0;
    step.job = std::move(job);
  }

  absl::Status AddRule() {
    if (rule_path_.empty()) return absl::OkStatus();
    const Words& words = call_.arguments;
    static const LazyRE2 kOfTheRule = {
        R"((^|[\s"'])(-M|--(generate-[a-z-]*)?depend|-o|--o(ut|pt)))"};
    if (RE2::PartialMatch(other_flags_, *kOfTheRule) ||
        HasWord(words,
                "(-odir|--output-directory|-d?dp|--.*drive-prefix)(=.*)?"))
      return UnknownFlag("-MD with a folder for outputs, or with -M in a file");
    const Words targets = ValuesOf(words, "--dependency-target-name", "-MT");
    const RuleOptions options = {
        .target = !targets.empty() ? targets.back()
                  : !ValuesOf(words, "--output-file", "-o").empty()
                      ? plan_.result.second
                      : fs::path(plan_.source).stem().string() + ".o",
        .has_system_headers = !HasWord(
            words, "-MMD|--generate-nonsystem-dependencies-with-compile"),
        .has_header_targets =
            HasWord(words, "-MP|--generate-dependency-targets")};
    plan_.dependencies = {namer_.NewName(".d"), rule_path_};
    Step step = {.outputs = {plan_.dependencies.first},
                 .make = std::bind_front(MakeNvccRule, options)};
    for (const Step& each : plan_.steps) {
      if (each.is_preprocessing) step.inputs.push_back(each.outputs[0]);
    }
    plan_.steps.push_back(std::move(step));
    return absl::OkStatus();
  }

  // cicc always writes some that nothing reads.
  void DropUnusedOutputs() {
    for (Step& step : plan_.steps) {
      if (step.is_preprocessing || step.make) continue;
      std::erase_if(step.outputs, [&](const std::string& name) {
        return name != plan_.result.first && name != plan_.witness &&
               std::ranges::none_of(plan_.steps, [&](const Step& other) {
                 return std::ranges::count(other.inputs, name) > 0;
               });
      });
    }
  }

  const Call& call_;
  const std::string& other_flags_;
  Namer namer_;
  Plan plan_;
  std::string cicc_folder_;
  std::string rule_path_;
  Words included_;
  int release_ = 0;
  // 0 if the compiler for the host is clang.
  int gnu_version_ = 0;
  bool has_host_code_ = false;
};

}  // namespace

absl::StatusOr<Plan> ReadNvccPlan(const Call& call, const EndedChild& answer,
                                  const std::string& other_flags) {
  // Not what is meant for a step, as in "-Xptxas -v".
  const Words own = Without(call.arguments, "", "-X[a-z]+|--[a-z]+-options");
  static const LazyRE2 kPassedOn = {R"((-X[a-z]+|--[a-z]+-options)[\s=]+\S+)"};
  std::string flags = other_flags;
  RE2::GlobalReplace(&flags, *kPassedOn, "");
  if (std::string flag; RE2::PartialMatch(
          absl::StrCat(absl::StrJoin(own, " "), " ", flags), kUnplanned, &flag))
    return UnknownFlag(flag);
  return Reader(call, other_flags).Read(answer);
}

Words NvccOptionsFiles(const Words& arguments) {
  Words files;
  for (const std::string& list :
       ValuesOf(arguments, "--options-file", "-optf")) {
    for (const absl::string_view file : absl::StrSplit(list, ','))
      files.emplace_back(file);
  }
  return files;
}

}  // namespace kiln::launch
