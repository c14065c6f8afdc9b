#include "services/steps/offered_tools.h"

#include <sys/stat.h>

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/status_macros.h"
#include "services/base/parallel.h"
#include "services/frontend/libraries.h"
#include "services/steps/execute.h"

namespace kiln::launch {
namespace {

std::string StampOf(const std::string& path) {
  struct stat file = {};
  stat(path.c_str(), &file);
  return absl::StrCat(file.st_dev, " ", file.st_ino, " ", file.st_size, " ",
                      file.st_mtim.tv_sec, " ", file.st_mtim.tv_nsec);
}

}  // namespace

OfferedTools::OfferedTools(std::string confiner, uint64_t memory_bytes,
                           std::chrono::duration<double> time)
    : confiner_(std::move(confiner)),
      memory_bytes_(memory_bytes),
      time_(std::chrono::ceil<std::chrono::seconds>(time)) {}

absl::Status OfferedTools::Add(const std::string& kind,
                               const std::string& program) {
  Watch unused(nullptr, "");
  Offer offer;
  KILN_ASSIGN_OR_RETURN(offer.tool,
                        IdentifyTool(kind, program, nullptr, unused));
  if (Find(offer.tool.id).ok()) return absl::OkStatus();
  for (const std::string& each : offer.tool.programs) {
    KILN_ASSIGN_OR_RETURN(const Words files, FilesToRun(each));
    for (const std::string& file : files) {
      if (file == each || IsPartOfACompiler(file))
        offer.stamps.emplace_back(file, StampOf(file));
    }
  }
  offers_.push_back(std::move(offer));
  return absl::OkStatus();
}

v1::ListToolsResponse OfferedTools::List() const {
  v1::ListToolsResponse list;
  for (const Offer& offer : offers_) {
    if (Find(offer.tool.id).ok()) *list.add_tools() = offer.tool.id;
  }
  return list;
}

absl::Status OfferedTools::Check(const v1::ToolId& id) const {
  return Find(id).status();
}

absl::StatusOr<const Tool*> OfferedTools::Find(const v1::ToolId& id) const {
  for (const Offer& offer : offers_) {
    if (offer.tool.id.kind() == id.kind() &&
        offer.tool.id.digest() == id.digest() &&
        std::ranges::all_of(offer.stamps, [](const auto& file) {
          return StampOf(file.first) == file.second;
        }))
      return &offer.tool;
  }
  return absl::FailedPreconditionError(
      absl::StrCat("this server offers no such ", id.kind(), " (--toolchain)"));
}

absl::StatusOr<v1::StepResult> OfferedTools::Run(
    const v1::Step& step, const CallContext& context) const {
  KILN_ASSIGN_OR_RETURN(const Tool* tool, Find(step.tool()));
  Words wrapper = {confiner_, absl::StrCat(memory_bytes_),
                   absl::StrCat(time_.count() * AvailableCores())};
  wrapper.insert(wrapper.end(), tool->programs.begin() + 1,
                 tool->programs.end());
  wrapper.emplace_back("--");
  CallContext limited = context;
  limited.deadline =
      std::min(context.deadline, CallContext::Clock::now() + time_);
  absl::StatusOr<v1::StepResult> result =
      ExecuteStep(step, *tool, std::move(wrapper), limited);
  if (absl::IsDeadlineExceeded(result.status()) && context.Check().ok()) {
    result.emplace().set_failure(absl::StrCat(
        "ran past its limit of ", time_.count(), " s (--job-timeout)"));
  }
  // The result counts only if it is the work of that very tool.
  KILN_RETURN_IF_ERROR(Check(step.tool()));
  return result;
}

}  // namespace kiln::launch
