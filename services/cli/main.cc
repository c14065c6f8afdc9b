// kiln: the command-line front end.

#include <malloc.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "absl/synchronization/mutex.h"
#include "services/base/constants.h"
#include "services/cli/compile_command.h"
#include "services/cli/console.h"
#include "services/cli/endpoint.h"
#include "services/cli/flags.h"
#include "services/cli/format.h"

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

ExitStatus Run(const Flags& flags, const Endpoint& endpoint, Console& console) {
  switch (flags.command) {
    case Flags::Command::kCompile:
      return RunCompile(flags, endpoint, console);
    case Flags::Command::kReplay:
      return RunReplay(flags, endpoint, console);
    case Flags::Command::kTargets:
      return RunTargets(flags, endpoint, console);
    case Flags::Command::kBuiltins:
      return RunBuiltins(flags, endpoint, console);
    case Flags::Command::kNone:
      break;
  }
  return ExitStatus::kDone;
}

[[noreturn]] void Main(int argc, char** argv) {
  // If the parent ignores it, so would we, and lose how a worker ended.
  std::signal(SIGCHLD, SIG_DFL);
  // Debian builds Abseil with this debugging aid on, which slows each of gRPC's
  // locks.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  // A heap for each of gRPC's threads costs more to set up than it saves.
  mallopt(M_ARENA_MAX, 1);

  Console console;
  const auto flags = ParseFlags(argc, argv);
  if (!flags.ok()) Exit(console.Fail(flags.status()));
  if (flags->command == Flags::Command::kNone) Exit(ExitStatus::kDone);

  // First, so that a worker loads while the inputs are read.
  const auto endpoint = Endpoint::Open(*flags);
  if (!endpoint.ok()) Exit(console.Fail(endpoint.status()));
  Exit(Run(*flags, **endpoint, console));
}

}  // namespace
}  // namespace kiln

int main(int argc, char** argv) { kiln::Main(argc, argv); }
