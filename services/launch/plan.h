// What a compiler would do for one call, as steps with named files.

#ifndef KILN_SERVICES_LAUNCH_PLAN_H_
#define KILN_SERVICES_LAUNCH_PLAN_H_

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "services/frontend/child.h"

namespace kiln::launch {

// One call of a compiler.
struct Call {
  std::string compiler;  // Its path.
  Words arguments;

  // For its temporary files. Empty until it is needed.
  std::string folder;
};

// How a step is run apart from the caller's files.
struct Job {
  // As in steps.proto.
  std::string kind;
  Words arguments;
  Words inputs;
  std::string standard_input;

  // A preprocessor, or empty. It runs with the caller, takes the step's inputs,
  // and makes the first of `inputs`.
  Words prepare;

  // If the job expands macros itself: the file in which that has been done.
  std::string expanded;

  // Its messages would lack the lines that they quote.
  bool quotes_source = false;

  // The step has to run with the caller, and this only shows its flags.
  bool needs_caller = false;
};

// Files have names such as "tmp3.ptx", and lie in the call's folder.
struct Step {
  // As the compiler would run it. Empty if there is `make`.
  Words command;
  Words inputs;
  Words outputs;

  std::optional<Job> job;

  // It runs before all others. Its first output is text with no macros.
  bool is_preprocessing = false;

  // The compiler would not run it, so its messages are dropped.
  bool is_quiet = false;

  // What the compiler does itself: makes the one output from the inputs.
  std::function<absl::StatusOr<std::string>(
      const std::vector<absl::string_view>&)>
      make;
};

// Sets a file's static names apart from those of other files.
struct ModuleName {
  // The source's path, the same in each checkout.
  std::string place;

  // The result's path, likewise. Empty as long as the file is taken to define
  // something that no other file of its program can.
  std::string result;

  // Hexadecimal. It covers those, the file's text and its flags.
  std::string hash;
};

struct Plan {
  // Each comes after those that make its inputs.
  std::vector<Step> steps;

  // NAME=VALUE, for the commands.
  Words variables;

  // What the compiler prints before any step does.
  std::string output;
  std::string errors;

  // By their names: the caller's paths of files that jobs take, of the result,
  // and of a dependency file.
  std::map<std::string, std::string> given;
  std::pair<std::string, std::string> result;
  std::pair<std::string, std::string> dependencies;

  // Empty if the input is not source code.
  std::string source;

  // The result holds the paths of its sources.
  bool has_debug_info = false;
  // Its strings cannot be searched for, as in bitcode.
  bool packs_strings = false;
  // It may be linked with others, and so needs a name of its own.
  bool can_be_linked = true;

  // The name of a file from which `lacks_definition` can tell early that the
  // source defines nothing external, or empty.
  std::string witness;
  std::function<bool(absl::string_view)> lacks_definition;

  // Replaces what a step's arguments would have the module named after.
  std::function<void(const ModuleName&, Words&)> name_module;
};

// Why a call is left to the compiler.
absl::Status NoCompile(absl::string_view why);
absl::Status UnknownFlag(absl::string_view flag);
absl::Status UnknownPlan(absl::string_view line);

// Splits a line as the shell does. Refuses one that is more than a command.
absl::StatusOr<Words> SplitCommand(const std::string& line);

// The word after the last `flag`, or empty.
std::string ValueOf(const Words& words, absl::string_view flag);

// Leaves out the words that `alone` matches, and those that `with_value` does
// together with the next. Both are regular expressions.
Words Without(const Words& words, const char* alone, const char* with_value);

// Whether the regular expression matches any of the words.
bool HasWord(const Words& words, const char* pattern);

// Gives a plan's files names that are the same in each run.
class Namer {
 public:
  explicit Namer(const std::string& folder) : prefix_(folder + "/") {}

  // A name that no other file has, with the extension of `like`.
  std::string NewName(absl::string_view like);
  std::string PathOf(const std::string& name) const { return prefix_ + name; }

  // The name for a temporary file of the compiler's.
  const std::string& NameOf(const std::string& path);

  // Takes the first command that names a temporary file for its maker.
  Step StepOf(Words command);

  // If the word after or within one of `flags` is no temporary file, makes it
  // the plan's result. Fails for a second result.
  absl::Status TakeResult(const Words& flags, Step& step, Plan& plan);

  // The step as it is, with its files' bare names.
  Job JobOf(const std::string& kind, const Step& step) const;

 private:
  const std::string prefix_;
  std::map<std::string, std::string> names_;
  Words made_;
  int count_ = 0;
};

}  // namespace kiln::launch

#endif  // KILN_SERVICES_LAUNCH_PLAN_H_
