#ifndef KILN_SERVICES_CLI_CONSOLE_H_
#define KILN_SERVICES_CLI_CONSOLE_H_

#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "services/base/constants.h"

namespace kiln {

// Standard output and standard error. When the latter is a terminal, a progress
// line stays below what has been printed. Not thread-safe.
class Console {
 public:
  Console();

  // Whether text for standard error should be coloured.
  bool color() const { return color_; }

  // To standard output. Reports a failure, and returns its exit status.
  ExitStatus Print(absl::string_view text);

  // To standard error.
  void Report(absl::string_view text);

  // Reports `error`, unless it repeats the last one, as it does when a server
  // is missing for every file. INVALID_ARGUMENT is a usage error, and the other
  // codes are failures of the service.
  ExitStatus Fail(const absl::Status& error);

  // Replaces the progress line. An empty one removes it.
  void ShowProgress(std::string line);

 private:
  const bool terminal_;
  const bool color_;
  std::string progress_;
  absl::Status last_error_;
};

}  // namespace kiln

#endif  // KILN_SERVICES_CLI_CONSOLE_H_
