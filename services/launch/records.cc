#include "services/launch/records.h"

#include <fcntl.h>

#include <fstream>
#include <system_error>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "services/base/digest.h"
#include "services/base/environment.h"
#include "services/base/io.h"
#include "services/base/text.h"
#include "services/base/unique_fd.h"

namespace kiln::launch {
namespace {

namespace fs = std::filesystem;

constexpr char kCalls[] = "launch calls", kSteps[] = "launch steps",
               kPassed[] = "passed on";

// By Event.
constexpr Records::Count kCounts[] = {
    {"hits", kCalls, "hit"},
    {"built", kCalls, "built from steps"},
    {"tiedToPaths", kCalls, "of those only for their own paths"},
    {"cachedSteps", kSteps, "cached here"},
    {"remoteSteps", kSteps, "from a server"},
    {"localSteps", kSteps, "run here"},
    {"stepsNotOffered", kSteps, "not offered by the server"},
    {"stepsWithoutServer", kSteps, "found no server"},
    {"noCompile", kPassed, "no GPU compile"},
    {"unknownFlag", kPassed, "unknown flag"},
    {"unknownPlan", kPassed, "unknown plan"},
    {"errors", kPassed, "compile errors"},
    {"trouble", kPassed, "trouble on this machine"},
};

constexpr char kRefused[] = "refused";

void Write(const fs::path& path, int flags, absl::string_view text) {
  flags |= O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
  std::error_code ignored;
  fs::create_directories(path.parent_path(), ignored);
  WriteAll(UniqueFd(open(path.c_str(), flags, 0666)).get(), text).IgnoreError();
}

}  // namespace

Event EventOf(const absl::Status& failure) {
  if (absl::IsNotFound(failure)) return Event::kNoCompile;
  if (absl::IsInvalidArgument(failure)) return Event::kUnknownFlag;
  if (absl::IsUnimplemented(failure)) return Event::kUnknownPlan;
  return absl::IsAborted(failure) ? Event::kErrors : Event::kTrouble;
}

Records::Records(const fs::path& cache_folder)
    : folder_(cache_folder.empty() ? "" : cache_folder / "launch-v1") {}

// A count is the size of a file, since appending needs no lock.
void Records::Add(Event event, absl::string_view detail) const {
  const Count& count = kCounts[static_cast<int>(event)];
  if (!folder_.empty()) Write(folder_ / count.key, O_APPEND, ".");
  if (Environment("KILN_LAUNCH_VERBOSE") != "1") return;
  WriteAll(
      STDERR_FILENO,
      absl::StrCat("kiln-launch: ", count.group == kPassed ? "passed on, " : "",
                   count.label, ": ", Printable(detail), "\n"))
      .IgnoreError();
}

std::vector<Records::Count> Records::Counts() const {
  std::vector<Count> counts;
  for (Count count : kCounts) {
    std::error_code error;
    count.times = fs::file_size(folder_ / count.key, error);
    if (!folder_.empty() && !error) counts.push_back(count);
  }
  return counts;
}

void Records::AddRefused(const Tool& tool) const {
  if (folder_.empty()) return;
  const std::string text = absl::StrCat(tool.id.kind(), "\n", tool.programs[0]);
  Write(folder_ / kRefused / absl::BytesToHexString(BytesOf(HashOf(text))), 0,
        text);
}

std::vector<Tool> Records::Refused() const {
  std::vector<Tool> tools;
  if (folder_.empty()) return tools;
  std::error_code ignored;
  for (const auto& entry :
       fs::directory_iterator(folder_ / kRefused, ignored)) {
    std::ifstream file(entry.path());
    Tool& tool = tools.emplace_back();
    std::getline(file, *tool.id.mutable_kind());
    std::getline(file, tool.programs.emplace_back(), '\0');
  }
  return tools;
}

void Records::Clear() const {
  std::error_code ignored;
  if (!folder_.empty()) fs::remove_all(folder_, ignored);
}

}  // namespace kiln::launch
