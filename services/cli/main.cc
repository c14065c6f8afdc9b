// kiln: the command-line front end.

#include <cstdio>
#include <cstdlib>

#include "services/base/constants.h"
#include "services/cli/compile_command.h"
#include "services/cli/completion.h"
#include "services/cli/console.h"
#include "services/cli/doctor.h"
#include "services/cli/endpoint.h"
#include "services/cli/flags.h"
#include "services/cli/format.h"
#include "services/cli/inspect_command.h"
#include "services/cli/process.h"
#include "services/cli/status_format.h"

namespace kiln {
namespace {

// Runs no destructor. Waiting for workers to die, or for gRPC to shut down,
// takes as long as a small compile; the workers end when their sockets close.
[[noreturn]] void Exit(ExitStatus status) {
  std::fflush(stdout);
  std::_Exit(static_cast<int>(status));
}

ExitStatus RunTargets(const Flags& flags, const Endpoint& endpoint,
                      Console& console) {
  const auto targets = endpoint.ListTargets();
  if (!targets.ok()) return console.Fail(targets.status());
  return console.Print(flags.json ? FormatJson(*targets)
                                  : FormatTargets(*targets));
}

ExitStatus RunBuiltins(const Flags& flags, const Endpoint& endpoint,
                       Console& console) {
  const auto builtins = endpoint.ListBuiltins(flags.builtins);
  if (!builtins.ok()) return console.Fail(builtins.status());
  return console.Print(flags.json ? FormatJson(*builtins)
                                  : FormatBuiltins(*builtins));
}

ExitStatus RunStatus(const Flags& flags, const Endpoint& endpoint,
                     Console& console) {
  const auto status = endpoint.GetStatus();
  if (!status.ok()) return console.Fail(status.status());
  if (flags.json) return console.Print(FormatJson(*status));
  return console.Print(flags.command == Flags::Command::kStatus
                           ? FormatStatus(*status, flags.server)
                           : FormatCache(*status, !flags.server.empty()));
}

ExitStatus RunCacheClear(const Endpoint& endpoint, Console& console) {
  const absl::Status status = endpoint.ClearCache();
  return status.ok() ? ExitStatus::kDone : console.Fail(status);
}

ExitStatus Run(const Flags& flags, const Endpoint& endpoint, Console& console) {
  switch (flags.command) {
    case Flags::Command::kCompile:
      return RunCompile(flags, endpoint, console);
    case Flags::Command::kReplay:
      return RunReplay(flags, endpoint, console);
    case Flags::Command::kInspect:
      return RunInspect(flags, endpoint, console);
    case Flags::Command::kTargets:
      return RunTargets(flags, endpoint, console);
    case Flags::Command::kBuiltins:
      return RunBuiltins(flags, endpoint, console);
    case Flags::Command::kStatus:
    case Flags::Command::kCacheStats:
      return RunStatus(flags, endpoint, console);
    case Flags::Command::kCacheClear:
      return RunCacheClear(endpoint, console);
    case Flags::Command::kDoctor:
      return RunDoctor(flags, endpoint, console);
    case Flags::Command::kNone:
      break;
  }
  return ExitStatus::kDone;
}

[[noreturn]] void Main(int argc, char** argv) {
  PrepareProcess();
  Console console;
  if (argc > 1 && absl::string_view(argv[1]) == "__complete")
    Exit(console.Print(Complete(absl::MakeConstSpan(argv + 2, argv + argc))));
  const auto flags = ParseFlags(argc, argv);
  if (!flags.ok()) Exit(console.Fail(flags.status()));
  if (flags->command == Flags::Command::kNone) Exit(ExitStatus::kDone);

  const auto endpoint = Endpoint::Open(*flags);
  if (!endpoint.ok()) Exit(console.Fail(endpoint.status()));
  Exit(Run(*flags, **endpoint, console));
}

}  // namespace
}  // namespace kiln

int main(int argc, char** argv) { kiln::Main(argc, argv); }
