#include "services/launch/attempt.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "core/status_macros.h"
#include "services/launch/schedule.h"

namespace kiln::launch {
namespace {

bool HasMessages(const EndedChild& child) {
  return !child.output.empty() || !child.errors.empty();
}

absl::Status Failed(const std::string& program, const std::string& how,
                    const std::string& errors) {
  return absl::AbortedError(
      absl::StrCat(program, " ", how, ": ",
                   absl::StrReplaceAll(errors.substr(0, 500), {{"\n", " "}})));
}

}  // namespace

bool IsText(const std::string& name) {
  return std::ranges::any_of(
      std::array{".ii", ".cpp", ".c", ".d"},
      [&](const char* end) { return name.ends_with(end); });
}

v1::Step OutlineOf(const Step& step, const Job& job, const Roots& roots) {
  v1::Step outline;
  outline.mutable_tool()->set_kind(job.kind);
  for (const std::string& word : job.arguments)
    outline.add_arguments(roots.Hide(word));
  for (const std::string& name : job.inputs) {
    v1::File& input = *outline.add_inputs();
    input.set_name(name);
    input.set_hash(std::string(sizeof(Sha256), '\0'));
  }
  outline.set_standard_input(job.standard_input);
  outline.mutable_outputs()->Assign(step.outputs.begin(), step.outputs.end());
  return outline;
}

void Attempt::Add(const std::string& name, std::string content) {
  if (IsText(name)) {
    if (const std::string folder = workshop_.folder.path() + "/";
        Contains(content, folder))
      absl::StrReplaceAll({{folder, ""}}, &content);
    content = roots_.Hide(std::move(content));
  }
  Put(name, std::move(content), "");
}

void Attempt::Put(const std::string& name, std::string content,
                  std::string hash) {
  MutexLock lock(mutex_);
  File& file = files_[name];
  file.content = std::move(content);
  file.hash = std::move(hash);
}

Attempt::File& Attempt::FileOf(const std::string& name) const {
  MutexLock lock(mutex_);
  return files_.at(name);
}

const std::string& Attempt::ContentOf(const std::string& name) const {
  return FileOf(name).content;
}

const std::string& Attempt::HashOf(const std::string& name) const {
  File& file = FileOf(name);
  std::call_once(file.hashed, [&] {
    if (file.hash.empty())
      file.hash = std::string(BytesOf(kiln::HashOf(file.content)));
  });
  return file.hash;
}

absl::StatusOr<std::vector<EndedChild>> Attempt::Run(
    const std::vector<Step>& steps, const CallContext& context,
    absl::FunctionRef<absl::Status(const std::string&)> check) {
  std::vector<EndedChild> messages(steps.size());
  KILN_RETURN_IF_ERROR(RunInOrder(
      steps, context, [&](size_t i, const CallContext& each) -> absl::Status {
        KILN_ASSIGN_OR_RETURN(messages[i], RunStep(steps[i], each));
        for (const std::string& name : steps[i].outputs)
          KILN_RETURN_IF_ERROR(check(name));
        return absl::OkStatus();
      }));
  return messages;
}

absl::StatusOr<EndedChild> Attempt::RunStep(const Step& step,
                                            const CallContext& context) {
  if (step.make) {
    std::vector<absl::string_view> texts;
    texts.reserve(step.inputs.size());
    for (const std::string& name : step.inputs)
      texts.emplace_back(ContentOf(name));
    KILN_ASSIGN_OR_RETURN(std::string made, step.make(texts));
    Add(step.outputs[0], std::move(made));
    return EndedChild();
  }
  if (step.job) {
    KILN_ASSIGN_OR_RETURN(std::optional<EndedChild> done,
                          RunJob(step, *step.job, context));
    if (done) return *std::move(done);
  }
  KILN_ASSIGN_OR_RETURN(
      EndedChild done,
      RunWithCaller(step.command, step.inputs, step.outputs, context));
  return step.is_quiet ? EndedChild() : std::move(done);
}

absl::StatusOr<std::optional<EndedChild>> Attempt::RunJob(
    const Step& step, const Job& job, const CallContext& context) {
  if (!job.prepare.empty()) {
    KILN_ASSIGN_OR_RETURN(
        const EndedChild prepared,
        RunWithCaller(job.prepare, step.inputs, {job.inputs[0]}, context));
    // The job might repeat them, or not.
    if (HasMessages(prepared)) return std::nullopt;
  }
  const Tool& tool = tools_.at({job.kind, step.command[0]});
  v1::Step outline = OutlineOf(step, job, roots_);
  *outline.mutable_tool() = tool.id;
  for (v1::File& input : *outline.mutable_inputs())
    input.set_hash(HashOf(input.name()));
  // So that the key covers what macros bring in, as #embed does.
  if (!job.expanded.empty()) {
    v1::File& input = *outline.add_inputs();
    input.set_name(job.expanded);
    input.set_content(HashOf(job.expanded));
    input.set_hash(std::string(BytesOf(kiln::HashOf(input.content()))));
  }
  const auto fill = [&](v1::Step& whole) {
    for (v1::File& input : *whole.mutable_inputs()) {
      if (!input.has_content()) input.set_content(ContentOf(input.name()));
    }
  };
  KILN_ASSIGN_OR_RETURN(v1::StepResult result,
                        workshop_.jobs.Run(outline, tool, fill, context));
  if (!result.failure().empty())
    return Failed(job.kind, result.failure(), result.standard_error());
  EndedChild done = {
      .output = absl::StrReplaceAll(result.standard_output(), plan_.given),
      .errors = absl::StrReplaceAll(result.standard_error(), plan_.given)};
  if (result.names_its_folder() || (job.quotes_source && HasMessages(done)))
    return std::nullopt;
  if (!std::ranges::equal(result.outputs(), step.outputs, {}, &v1::File::name))
    return absl::InternalError("the result has other files than the step");
  for (v1::File& output : *result.mutable_outputs())
    Put(output.name(), std::move(*output.mutable_content()), output.hash());
  return done;
}

absl::StatusOr<EndedChild> Attempt::RunWithCaller(const Words& command,
                                                  const Words& inputs,
                                                  const Words& outputs,
                                                  const CallContext& context) {
  KILN_ASSIGN_OR_RETURN(const Slots::Ticket slot,
                        workshop_.jobs.slots().Take(
                            context, std::ranges::count(command, "-E") > 0));
  for (const std::string& name : inputs) KILN_RETURN_IF_ERROR(Lay(name));
  KILN_ASSIGN_OR_RETURN(
      EndedChild child,
      RunChild(command,
               {.environment = EnvironmentWith(plan_.variables),
                .observer = &workshop_.watch},
               context));
  if (child.wait_status != 0)
    return Failed(command[0], child.DescribeEnd(), child.errors);
  for (const std::string& name : outputs) {
    std::optional<std::string> content = workshop_.folder.Read(name);
    if (!content) return UnknownPlan(command[0] + ", which left out a file");
    Add(name, *std::move(content));
  }
  return child;
}

// Once, since another step may be reading it.
absl::Status Attempt::Lay(const std::string& name) {
  const std::string& content = ContentOf(name);
  MutexLock lock(mutex_);
  if (!laid_.insert(name).second) return absl::OkStatus();
  return workshop_.folder.Write(name,
                                IsText(name) ? roots_.Show(content) : content);
}

}  // namespace kiln::launch
