#include "services/cli/console.h"

#include <unistd.h>

#include <utility>

#include "absl/strings/str_cat.h"
#include "services/base/environment.h"
#include "services/base/io.h"
#include "services/cli/format.h"

namespace kiln {
namespace {

constexpr char kEraseLine[] = "\r\033[K";

// A failure here has nowhere to be reported.
void WriteToStderr(absl::string_view text) {
  WriteAll(STDERR_FILENO, text).IgnoreError();
}

}  // namespace

Console::Console()
    : terminal_(isatty(STDERR_FILENO) && Environment("TERM") != "dumb"),
      color_(terminal_ && Environment("NO_COLOR").empty()) {}

ExitStatus Console::Print(absl::string_view text) {
  if (!progress_.empty()) WriteToStderr(kEraseLine);
  const absl::Status status = WriteAll(STDOUT_FILENO, text);
  WriteToStderr(progress_);
  if (status.ok()) return ExitStatus::kDone;
  return Fail(absl::UnknownError(
      absl::StrCat("cannot write to standard output: ", status.message())));
}

void Console::Report(absl::string_view text) {
  if (text.empty()) return;
  WriteToStderr(
      absl::StrCat(progress_.empty() ? "" : kEraseLine, text, progress_));
}

ExitStatus Console::Fail(const absl::Status& error) {
  if (std::exchange(last_error_, error) != error) {
    Report(FormatError(
        absl::IsDeadlineExceeded(error)
            ? "the deadline was exceeded (--timeout), and the work was stopped"
            : error.message(),
        color_));
  }
  return absl::IsInvalidArgument(error) ? ExitStatus::kBadUsage
                                        : ExitStatus::kServiceFailed;
}

void Console::ShowProgress(std::string line) {
  if (!terminal_ || line == progress_) return;
  progress_ = std::move(line);
  WriteToStderr(absl::StrCat(kEraseLine, progress_));
}

}  // namespace kiln
