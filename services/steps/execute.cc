#include "services/steps/execute.h"

#include <algorithm>
#include <filesystem>
#include <string>
#include <system_error>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/status_macros.h"
#include "services/base/constants.h"
#include "services/base/environment.h"
#include "services/base/text.h"
#include "services/steps/scratch.h"

namespace kiln::launch {
namespace {

namespace fs = std::filesystem;

constexpr off_t kMostMessageBytes = 16 << 20;

// No other variable may reach a result.
Words EnvironmentFor(const Tool& tool) {
  // gcc may have to look for its assembler.
  Words variables = {
      "TMPDIR=.",
      "PATH=" + fs::path(tool.programs.back()).parent_path().string()};
  if (const std::string path = Environment("LD_LIBRARY_PATH"); !path.empty())
    variables.push_back("LD_LIBRARY_PATH=" + path);
  return variables;
}

// A compiler's flag that Kiln takes for harmless may ask for one more file.
std::string FindStrayFile(const v1::Step& step, const Scratch& folder) {
  if (step.tool().kind() != "host" && step.tool().kind() != "clang") return "";
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder.path(), ignored)) {
    std::string name = entry.path().filename();
    if (std::ranges::count(step.inputs(), name, &v1::File::name) == 0 &&
        std::ranges::count(step.outputs(), name) == 0)
      return name;
  }
  return "";
}

// Empty, or how the step has failed.
std::string CollectOutputs(const v1::Step& step, const Scratch& folder,
                           v1::StepResult& result) {
  if (const std::string name = FindStrayFile(step, folder); !name.empty())
    return "also wrote " + ValidUtf8(name);
  size_t room = kMaxRequestBytes;
  for (const std::string& name : step.outputs()) {
    std::optional<std::string> content = folder.Read(name, room);
    if (!content)
      return absl::StrCat("did not write ", name, ", or more than ",
                          FormatBytes(kMaxRequestBytes));
    room -= content->size();
    if (absl::StrContains(*content, folder.path()))
      result.set_names_its_folder(true);
    v1::File& file = *result.add_outputs();
    file.set_name(name);
    file.set_hash(std::string(BytesOf(HashOf(*content))));
    file.set_content(*std::move(content));
  }
  return "";
}

}  // namespace

absl::StatusOr<v1::StepResult> ExecuteStep(const v1::Step& step,
                                           const Tool& tool, Words wrapper,
                                           const CallContext& context) {
  KILN_ASSIGN_OR_RETURN(const Scratch folder, Scratch::Create());
  ChildOptions options = {.folder = folder.path(),
                          .environment = EnvironmentFor(tool),
                          .most_bytes = kMostMessageBytes};
  for (const v1::File& input : step.inputs()) {
    if (input.name() == step.standard_input()) {
      options.input = input.content();
    } else {
      KILN_RETURN_IF_ERROR(folder.Write(input.name(), input.content()));
    }
  }
  Words command = std::move(wrapper);
  command.push_back(tool.programs.front());
  command.insert(command.end(), step.arguments().begin(),
                 step.arguments().end());
  absl::StatusOr<EndedChild> ended =
      RunChild(std::move(command), options, context);
  v1::StepResult result;
  if (absl::IsOutOfRange(ended.status())) {
    result.set_failure(std::string(ended.status().message()));
    return result;
  }
  KILN_ASSIGN_OR_RETURN(EndedChild child, std::move(ended));
  result.set_failure(child.wait_status == 0
                         ? CollectOutputs(step, folder, result)
                         : child.DescribeEnd());
  if (!result.failure().empty() || result.names_its_folder())
    result.clear_outputs();
  result.set_standard_output(std::move(child.output));
  result.set_standard_error(std::move(child.errors));
  return result;
}

}  // namespace kiln::launch
