#include "services/launch/build.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <system_error>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/status_macros.h"
#include "services/launch/elf.h"
#include "services/launch/markers.h"
#include "services/steps/rules.h"

namespace kiln::launch {
namespace {

namespace fs = std::filesystem;

// So that no step can wait in vain.
absl::Status CheckOrder(const Plan& plan) {
  std::set<std::string> made;
  for (const Step& step : plan.steps) {
    for (const std::string& name : step.inputs) {
      if (!made.contains(name)) return UnknownPlan("a file that nothing makes");
    }
    made.insert(step.outputs.begin(), step.outputs.end());
  }
  return absl::OkStatus();
}

// Whether a flag such as -fmacro-prefix-map would leave a part of a root's
// path.
bool MapsPartOfRoot(const Plan& plan, const Roots& roots) {
  return std::ranges::any_of(plan.steps, [&](const Step& step) {
    return std::ranges::any_of(step.command, [&](absl::string_view word) {
      constexpr absl::string_view kMap = "-prefix-map=";
      const size_t flag = word.find(kMap);
      if (flag == word.npos) return false;
      word.remove_prefix(flag + kMap.size());
      return !roots.IsNamedIn(word.substr(0, word.find('=')));
    });
  });
}

class Builder {
 public:
  Builder(Plan plan, const Workshop& workshop, const CallContext& context)
      : plan_(std::move(plan)), workshop_(workshop), context_(context) {}

  absl::StatusOr<Built> Run(const Roots& roots) {
    KILN_RETURN_IF_ERROR(CheckOrder(plan_));
    KILN_RETURN_IF_ERROR(IdentifyTools());
    Attempt plain(workshop_, plan_, tools_, {});
    KILN_RETURN_IF_ERROR(Preprocess(plain, roots));
    const char* tie = FindTie(roots);
    // CMake chooses the same path for a result each time, so that costs no hit.
    bool names_result = plan_.can_be_linked && roots.has_build_folder();
    while (true) {
      absl::StatusOr<Built> built =
          Try(plain, tie == nullptr ? roots : Roots(), names_result);
      if (built.status().code() == kNamesRoot) {
        tie = kHoldsPath;
      } else if (built.status().code() == kLacksDefinition) {
        names_result = true;
        if (!roots.is_project())
          tie = "it defines nothing, outside Git and CMake";
      } else {
        if (!built.ok()) return built;
        built->tie = tie;
        built->names_result = names_result;
        return built;
      }
    }
  }

 private:
  // Why an attempt is given up.
  static constexpr auto kNamesRoot = absl::StatusCode::kFailedPrecondition;
  static constexpr auto kLacksDefinition = absl::StatusCode::kAlreadyExists;

  static constexpr char kHoldsPath[] =
      "it holds the path of a source, as by __FILE__";

  // As far as that is known beforehand.
  const char* FindTie(const Roots& roots) const {
    if (roots.empty()) return "a root's path has a special character";
    if (plan_.has_debug_info) return "it has debug information";
    if (traits_.names_root || (plan_.packs_strings && traits_.may_ask_for_path))
      return kHoldsPath;
    return MapsPartOfRoot(plan_, roots) ? "a prefix map names no root"
                                        : nullptr;
  }

  // A step whose program is a script, say, stays with the caller.
  absl::Status IdentifyTools() {
    for (Step& step : plan_.steps) {
      if (!step.job) continue;
      KILN_RETURN_IF_ERROR(CheckStep(OutlineOf(step, *step.job, {})));
      if (!Identify(step.job->kind, step.command[0]) || step.job->needs_caller)
        step.job.reset();
    }
    for (const Step& step : plan_.steps) {
      if (step.is_preprocessing && !tools_.contains({"clang", step.command[0]}))
        Identify("host", step.command[0]);
    }
    return absl::OkStatus();
  }

  bool Identify(const std::string& kind, const std::string& program) {
    if (tools_.contains({kind, program})) return true;
    absl::StatusOr<Tool> tool =
        IdentifyTool(kind, program, workshop_.memory, workshop_.watch);
    if (tool.ok()) tools_[{kind, program}] = *tool;
    runs_wrapper_ |= !tool.ok();
    return tool.ok();
  }

  absl::Status Preprocess(Attempt& plain, const Roots& roots) {
    for (const auto& [name, path] : plan_.given) {
      std::optional<std::string> content = workshop_.watch.Read(path);
      if (!content) return absl::AbortedError("cannot read " + path);
      plain.Add(name, *std::move(content));
      first_files_.push_back(name);
    }
    std::vector<Step> first;
    for (const Step& step : plan_.steps)
      (step.is_preprocessing ? first : rest_).push_back(step);
    KILN_ASSIGN_OR_RETURN(first_messages_,
                          plain.Run(first, context_, [](const std::string&) {
                            return absl::OkStatus();
                          }));
    for (const Step& step : first) {
      ScanText(plain.ContentOf(step.outputs[0]), roots, traits_);
      first_files_.insert(first_files_.end(), step.outputs.begin(),
                          step.outputs.end());
    }
    if (traits_.reads_files)
      return UnknownPlan("assembly that includes a file");
    for (Step& step : rest_) {
      // A job has another clock, and another time zone.
      if (traits_.tells_time && step.job && !step.job->expanded.empty())
        step.job.reset();
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Built> Try(const Attempt& plain, const Roots& roots,
                            bool names_result) {
    Attempt attempt(workshop_, plan_, tools_, roots);
    for (const std::string& name : first_files_)
      attempt.Add(name, plain.ContentOf(name));
    const bool needs_definition = plan_.can_be_linked && !names_result;
    const auto check = [&](const std::string& name) {
      const std::string& content = attempt.ContentOf(name);
      if (!IsText(name) && roots.IsNamedInBinary(content))
        return absl::Status(kNamesRoot, name);
      if (needs_definition &&
          (plan_.witness.empty()
               ? name == plan_.result.first && !HasOwnDefinition(content)
               : name == plan_.witness && plan_.lacks_definition(content)))
        return absl::Status(kLacksDefinition, name);
      return absl::OkStatus();
    };
    KILN_ASSIGN_OR_RETURN(
        const auto messages,
        attempt.Run(Named(NameFor(attempt, roots, names_result)), context_,
                    check));
    return Collect(attempt, messages, roots);
  }

  // Also with no roots, the module gets its name from Kiln. clang would give
  // one name to two files of one name that are compiled in their own folders.
  ModuleName NameFor(const Attempt& attempt, const Roots& roots,
                     bool names_result) const {
    const auto place = [&](const std::string& path) {
      std::error_code ignored;
      return roots.Hide(fs::absolute(path, ignored).lexically_normal());
    };
    ModuleName name = {.place = place(plan_.source),
                       .result = names_result ? place(plan_.result.second) : "",
                       .hash = std::string(2 * sizeof(Sha256), '0')};
    std::string all = absl::StrCat(name.place, "\n", name.result);
    for (const std::string& file : first_files_) {
      if (file != plan_.dependencies.first) all += attempt.HashOf(file);
    }
    for (const Step& step : Named(name)) {
      if (step.job) all += roots.Hide(absl::StrJoin(step.job->arguments, "\n"));
    }
    name.hash = absl::BytesToHexString(BytesOf(HashOf(all)));
    return name;
  }

  std::vector<Step> Named(const ModuleName& name) const {
    std::vector<Step> steps = rest_;
    if (!plan_.name_module) return steps;
    for (Step& step : steps) {
      plan_.name_module(name, step.command);
      if (step.job) plan_.name_module(name, step.job->arguments);
    }
    return steps;
  }

  Built Collect(const Attempt& attempt, const std::vector<EndedChild>& messages,
                const Roots& roots) const {
    Built built = {.tells_time = traits_.tells_time,
                   .runs_wrapper = runs_wrapper_};
    std::string output = plan_.output, errors = plan_.errors;
    auto first = first_messages_.begin(), later = messages.begin();
    for (const Step& step : plan_.steps) {
      const EndedChild& said = *(step.is_preprocessing ? first : later)++;
      output += said.output;
      errors += said.errors;
    }
    built.result.set_standard_output(roots.Show(output));
    built.result.set_standard_error(roots.Show(errors));
    // The result last, so that it is never there without its dependencies.
    if (const auto& [name, path] = plan_.dependencies; !name.empty()) {
      local::v1::Delivery& rule = *built.result.add_files();
      rule.set_path(path);
      rule.set_content(roots.Show(attempt.ContentOf(name)));
      rule.set_lists_paths(true);
    }
    local::v1::Delivery& result = *built.result.add_files();
    result.set_path(plan_.result.second);
    result.set_content(attempt.ContentOf(plan_.result.first));
    return built;
  }

  Plan plan_;
  const Workshop& workshop_;
  const CallContext& context_;
  Attempt::Tools tools_;
  bool runs_wrapper_ = false;

  // Of the preprocessing.
  Words first_files_;
  std::vector<EndedChild> first_messages_;
  TextTraits traits_;

  // The other steps.
  std::vector<Step> rest_;
};

}  // namespace

absl::StatusOr<Built> Build(Plan plan, const Roots& roots,
                            const Workshop& workshop,
                            const CallContext& context) {
  return Builder(std::move(plan), workshop, context).Run(roots);
}

}  // namespace kiln::launch
