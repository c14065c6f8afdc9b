#include "services/frontend/frontend.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "services/base/text.h"
#include "services/base/unique_fd.h"

namespace kiln {
namespace {

// What clang writes to its descriptors 1, 2 and 3.
using Files = std::array<UniqueFd, 3>;

// Above the numbers that it gets in clang.
UniqueFd MemoryFile() {
  const UniqueFd file(memfd_create("clang", MFD_CLOEXEC));
  return UniqueFd(fcntl(file.get(), F_DUPFD_CLOEXEC, 4));
}

std::string ContentOf(const UniqueFd& file) {
  std::string content(std::max<off_t>(lseek(file.get(), 0, SEEK_END), 0), '\0');
  content.resize(std::max<ssize_t>(
      pread(file.get(), content.data(), content.size(), 0), 0));
  return content;
}

// Returns the status of waitpid.
absl::StatusOr<int> Run(std::vector<std::string> command, const Files& files,
                        const CallContext& context) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null",
                                   O_RDONLY, 0);
  for (size_t i = 0; i < files.size(); ++i)
    posix_spawn_file_actions_adddup2(&actions, files.at(i).get(),
                                     static_cast<int>(i) + 1);
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(),
                         [](std::string& word) { return word.data(); });
  pid_t pid = 0;
  const int error = posix_spawnp(&pid, arguments[0], &actions, nullptr,
                                 arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0)
    return absl::UnavailableError(
        absl::StrCat("cannot run ", command[0], ": ", ErrnoText(error)));

  // Without it, before Linux 5.3, the poll only sleeps.
  const UniqueFd process(static_cast<int>(syscall(SYS_pidfd_open, pid, 0)));
  pollfd ended = {.fd = process.get(), .events = POLLIN};
  int status = 0;
  while (waitpid(pid, &status, WNOHANG) == 0) {
    if (absl::Status stop = context.Check(); !stop.ok()) {
      kill(pid, SIGKILL);
      waitpid(pid, nullptr, 0);
      return stop;
    }
    poll(&ended, 1, static_cast<int>(CallContext::kCheckInterval.count()));
  }
  return status;
}

// "FILE:LINE:COLUMN", or else the program's own name.
void ReadPosition(absl::string_view text, v1::Diagnostic& diagnostic) {
  const std::vector<absl::string_view> parts = absl::StrSplit(text, ':');
  uint32_t line = 0, column = 0;
  if (parts.size() < 3 || !absl::SimpleAtoi(parts.end()[-2], &line) ||
      !absl::SimpleAtoi(parts.back(), &column))
    return;
  text.remove_suffix(parts.end()[-2].size() + parts.back().size() + 2);
  v1::SourcePosition& position = *diagnostic.mutable_position();
  position.set_file(ValidUtf8(text));
  position.set_line(line);
  position.set_column(column);
}

void ReadDiagnostics(absl::string_view log, v1::CompileResult& result) {
  constexpr struct {
    absl::string_view mark;
    v1::Severity severity;
    const char* code;
  } kKinds[] = {{": error: ", v1::SEVERITY_ERROR, "source-error"},
                {": fatal error: ", v1::SEVERITY_ERROR, "source-error"},
                {": warning: ", v1::SEVERITY_WARNING, "source-warning"},
                {": note: ", v1::SEVERITY_NOTE, "source-note"}};
  for (const absl::string_view text : absl::StrSplit(log, '\n')) {
    // Some lines start with their severity.
    const std::string line = absl::StrCat(": ", text);
    const auto* kind =
        std::ranges::min_element(kKinds, {}, [&](const auto& each) {
          return absl::string_view(line).find(each.mark);
        });
    const size_t at = absl::string_view(line).find(kind->mark);
    if (at == std::string::npos) continue;
    v1::Diagnostic& diagnostic = *result.add_diagnostics();
    diagnostic.set_severity(kind->severity);
    diagnostic.set_code(kind->code);
    diagnostic.set_message(ValidUtf8(line.substr(at + kind->mark.size())));
    if (at != 0) ReadPosition(text.substr(0, at - 2), diagnostic);
  }
}

}  // namespace

absl::StatusOr<Translation> Translate(const std::string& path,
                                      Language language,
                                      const std::string& architecture,
                                      const v1::CompileOptions& options,
                                      const FrontendOptions& frontend,
                                      const CallContext& context) {
  const auto start = CallContext::Clock::now();
  auto command = ClangCommand(language, absl::AsciiStrToLower(architecture),
                              options, frontend);
  if (!command.ok()) return command.status();
  // The driver ignores -MF for HIP's device side.
  for (const char* word : {"-dependency-file", "/proc/self/fd/3", "-MT", "_",
                           "-sys-header-deps"}) {
    command->insert(command->end(), {"-Xclang", word});
  }
  // clang would read a name that starts with @ as a file of arguments.
  command->push_back(
      path.starts_with('-') || path.starts_with('@') ? "./" + path : path);
  const Files files = {MemoryFile(), MemoryFile(), MemoryFile()};
  const absl::StatusOr<int> status = Run(*command, files, context);
  if (!status.ok()) return status.status();

  Translation translation;
  v1::CompileResult& result = translation.result;
  result.set_architecture(absl::AsciiStrToLower(architecture));
  ReadDiagnostics(ContentOf(files[1]), result);
  v1::StageTiming& timing = *result.add_timings();
  timing.set_stage("clang");
  timing.set_wall_microseconds((CallContext::Clock::now() - start) /
                               std::chrono::microseconds(1));
  if (*status == 0) {
    result.set_outcome(v1::OUTCOME_SUCCEEDED);
    translation.bitcode = ContentOf(files[0]);
    translation.prerequisites =
        std::string(absl::ClippedSubstr(ContentOf(files[2]), sizeof "_:" - 1));
  } else if (WIFEXITED(*status) && WEXITSTATUS(*status) == 1 &&
             std::ranges::count(result.diagnostics(), v1::SEVERITY_ERROR,
                                &v1::Diagnostic::severity) != 0) {
    result.set_outcome(v1::OUTCOME_INVALID_INPUT);
  } else {
    return absl::UnavailableError(absl::StrCat(
        command->front(), " crashed or failed without a diagnostic on ", path));
  }
  return translation;
}

}  // namespace kiln
