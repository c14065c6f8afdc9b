#include "services/frontend/frontend.h"

#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <iterator>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "core/diagnostic_codes.h"
#include "core/status_macros.h"
#include "services/base/digest.h"
#include "services/base/text.h"
#include "services/frontend/child.h"
#include "services/frontend/clang_command.h"
#include "services/frontend/cuda_arch.h"
#include "services/frontend/installed.h"
#include "services/frontend/make_rule.h"
#include "services/frontend/translation_memory.h"

namespace kiln {
namespace {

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
    DiagnosticCode code;
  } kKinds[] = {{": error: ", v1::SEVERITY_ERROR, codes::kSourceError},
                {": fatal error: ", v1::SEVERITY_ERROR, codes::kSourceError},
                {": warning: ", v1::SEVERITY_WARNING, codes::kSourceWarning},
                {": note: ", v1::SEVERITY_NOTE, codes::kSourceNote}};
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
    diagnostic.set_code(std::string(kind->code.name));
    diagnostic.set_message(ValidUtf8(line.substr(at + kind->mark.size())));
    if (at != 0) ReadPosition(text.substr(0, at - 2), diagnostic);
  }
}

bool IsError(const v1::Diagnostic& diagnostic) {
  return diagnostic.severity() == v1::SEVERITY_ERROR;
}

// An error with no place is about the flags, unless it is fatal: then clang
// could not read the file.
bool BlamesFlags(const v1::Diagnostic& error, absl::string_view log) {
  return error.has_position() ? error.position().file() == "<command line>"
                              : !absl::StrContains(log, "fatal error: ");
}

bool MayLackSdk(const v1::Diagnostic& diagnostic) {
  const std::string& text = diagnostic.message();
  const auto contains = [&](const char* part) {
    return absl::StrContains(text, part);
  };
  return IsError(diagnostic) &&
         std::ranges::any_of(
             std::array{"file not found", "undeclared identifier",
                        "unknown type name"},
             contains) &&
         std::ranges::any_of(
             std::array{"'__", "'cu", "'hip", "'roc", "'half", "'tex", "'mma",
                        "'atomic", "'cooperative_groups", "'thrust"},
             contains);
}

void NoteMissingSdk(Language language, const Chip& chip,
                    v1::CompileResult& result) {
  v1::Diagnostic& note = *result.add_diagnostics();
  note.set_severity(v1::SEVERITY_NOTE);
  note.set_code(std::string(codes::kSourceNote.name));
  note.set_message(absl::StrCat(
      "no SDK is in use, and Kiln's own header has only the usual names: name "
      "one with ",
      ReadsAsCuda(chip)            ? "--cuda-path"
      : language == Language::kHip ? "--rocm-path"
                                   : "--rocm-path, and name the file .hip"));
}

absl::Status Failure(const ClangCommand& command, const EndedChild& clang) {
  const int status = clang.wait_status;
  const std::string& log = clang.outputs[1];
  return absl::UnavailableError(absl::StrCat(
      command.words.front(),
      WIFSIGNALED(status) ? " was ended by signal " : " exited with status ",
      WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status),
      " and made no IR of ", command.words.back(),
      // Such as the loader's complaint, but not a dump of clang's stack.
      log.empty() || absl::StrContains(log, "Stack dump")
          ? ""
          : ": " + ValidUtf8(log.substr(0, log.find('\n')))));
}

using Clang =
    absl::FunctionRef<absl::StatusOr<EndedChild>(const ClangCommand&)>;

struct UsersFile {
  std::filesystem::path path;
  std::string content;
};

Paths PrerequisitesOf(const EndedChild& clang) {
  return ReadPrerequisites(
      absl::ClippedSubstr(clang.outputs[2], sizeof "_:" - 1));
}

std::vector<UsersFile> UsersFiles(const ClangCommand& command,
                                  const EndedChild& clang) {
  std::vector<UsersFile> files;
  for (const std::filesystem::path path : PrerequisitesOf(clang)) {
    // The first is the source itself.
    if (!files.empty() && IsInstalled(path, command.sdk)) continue;
    std::ifstream file(path, std::ios::binary);
    files.push_back(
        {path.lexically_normal(), {std::istreambuf_iterator<char>(file), {}}});
  }
  return files;
}

// Objects tell their static names apart by an id, which clang would take from
// the file's real path. Preprocessed text would give each architecture its own.
absl::StatusOr<ClangCommand> WithUnitId(const ClangCommand& command,
                                        const FrontendOptions& frontend,
                                        Clang run) {
  const absl::StatusOr<EndedChild> clang = run(command.With({"-E"}));
  if (!clang.ok()) return clang.status();
  std::vector<std::string> parts = frontend.macros;
  for (const std::string& name : frontend.undefined_macros)
    parts.push_back("-U" + name);
  parts.push_back(command.words.back());
  for (UsersFile& file : UsersFiles(command, *clang))
    parts.push_back(std::move(file.content));
  const Sha256 hash = HashOf(absl::StrJoin(parts, absl::string_view("", 1)));
  return command.With({"-cuid=" + absl::BytesToHexString(BytesOf(hash))});
}

// Adds an error for the first use of __CUDA_ARCH__ in each file that knows no
// other vendor. Only clang can tell which uses are read at all.
absl::Status CheckCudaArch(Language language, const ClangCommand& command,
                           const EndedChild& clang, Clang run,
                           v1::CompileResult& result) {
  const std::vector<UsersFile> files = UsersFiles(command, clang);
  std::set<std::filesystem::path> suspects;
  for (const UsersFile& file : files) {
    if (KnowsOnlyCudaArch(file.content, language)) suspects.insert(file.path);
  }
  if (suspects.empty()) return absl::OkStatus();
  const absl::StatusOr<EndedChild> search =
      run(command.With({"-E", "-w", "-ferror-limit=0", "-Xclang",
                        "-fno-diagnostics-use-presumed-location", "-include",
                        SharedFolder() / "include/kiln_no_cuda_arch.h"}));
  if (!search.ok()) return search.status();
  if (!WIFEXITED(search->wait_status)) return Failure(command, *search);
  v1::CompileResult uses, errors;
  ReadDiagnostics(search->outputs[1], uses);
  for (v1::Diagnostic& use : *uses.mutable_diagnostics()) {
    const auto file = std::ranges::find(
        files, std::filesystem::path(use.position().file()).lexically_normal(),
        &UsersFile::path);
    if (file == files.end() || !absl::StrContains(use.message(), "poisoned"))
      continue;
    if (DefinesCudaArch(file->content, use.position().line()))
      return absl::OkStatus();
    if (suspects.erase(file->path) == 0) continue;
    use.set_message(
        "__CUDA_ARCH__ is not defined for AMD, so the code that it chooses "
        "would be left out: "
        "test __HIP_DEVICE_COMPILE__ too in this file, or choose a value with "
        "-D__CUDA_ARCH__=N");
    *errors.add_diagnostics() = std::move(use);
    errors.set_outcome(v1::OUTCOME_INVALID_INPUT);
  }
  result.MergeFrom(errors);
  return absl::OkStatus();
}

bool MayLoseCudaArch(Language language, const Chip& chip,
                     const FrontendOptions& frontend) {
  return language != Language::kOpenCl && !ReadsAsCuda(chip) &&
         std::ranges::none_of(frontend.macros, IsCudaArch);
}

absl::StatusOr<Translation> RunClang(Language language, const Chip& chip,
                                     const ClangCommand& plain,
                                     bool is_relocatable,
                                     const FrontendOptions& frontend,
                                     Clang run) {
  const auto start = CallContext::Clock::now();
  Translation translation;
  v1::CompileResult& result = *translation.mutable_result();
  result.set_architecture(chip.name);
  absl::StatusOr<ClangCommand> command = plain;
  if (is_relocatable && language != Language::kOpenCl)
    command = WithUnitId(plain, frontend, run);
  if (!command.ok()) return command.status();
  absl::StatusOr<EndedChild> clang = run(*command);
  if (!clang.ok()) return clang.status();
  std::string& bitcode = clang->outputs[0];
  const std::string& log = clang->outputs[1];

  translation.set_file(ValidUtf8(command->words.back()));
  ReadDiagnostics(log, result);
  v1::StageTiming& timing = *result.add_timings();
  timing.set_stage("clang");
  timing.set_wall_microseconds((CallContext::Clock::now() - start) /
                               std::chrono::microseconds(1));
  if (clang->wait_status == 0 && !bitcode.empty()) {
    result.set_outcome(v1::OUTCOME_SUCCEEDED);
    if (MayLoseCudaArch(language, chip, frontend)) {
      KILN_RETURN_IF_ERROR(
          CheckCudaArch(language, *command, *clang, run, result));
    }
    translation.set_bitcode(std::move(bitcode));
    for (std::string& path : PrerequisitesOf(*clang))
      translation.add_prerequisites(std::move(path));
    return translation;
  }
  const auto error = std::ranges::find_if(result.diagnostics(), IsError);
  if (!WIFEXITED(clang->wait_status) || WEXITSTATUS(clang->wait_status) != 1 ||
      error == result.diagnostics().end())
    return Failure(*command, *clang);
  result.set_outcome(BlamesFlags(*error, log) ? v1::OUTCOME_INVALID_OPTIONS
                                              : v1::OUTCOME_INVALID_INPUT);
  if (language != Language::kOpenCl && command->sdk.empty() &&
      std::ranges::any_of(result.diagnostics(), MayLackSdk))
    NoteMissingSdk(language, chip, result);
  return translation;
}

}  // namespace

absl::StatusOr<Translation> Translate(const std::string& path,
                                      Language language, const Chip& chip,
                                      const v1::CompileOptions& options,
                                      const FrontendOptions& frontend,
                                      Store* store,
                                      const CallContext& context) {
  KILN_ASSIGN_OR_RETURN(
      const ClangCommand command,
      MakeClangCommand(path, language, chip, options, frontend));
  std::optional<TranslationMemory> memory;
  if (store != nullptr)
    memory.emplace(*store, command, absl::StrCat(static_cast<int>(language)));
  std::optional<Translation> translation =
      memory ? memory->Recall() : std::nullopt;
  if (!translation) {
    const auto run = [&](const ClangCommand& each) {
      return RunChild(each.words, context,
                      memory ? &memory->Observe() : nullptr);
    };
    KILN_ASSIGN_OR_RETURN(
        translation, RunClang(language, chip, command, options.relocatable(),
                              frontend, run));
    if (memory && translation->result().outcome() == v1::OUTCOME_SUCCEEDED)
      memory->Remember(*translation);
  }
  // clang knew the file by a relative name, which a build tool would resolve
  // wrongly in a folder that is reached through a link.
  for (std::string& each : *translation->mutable_prerequisites()) {
    each = RenameFolder(
        each, std::filesystem::path(command.words.back()).parent_path(),
        std::filesystem::path(path).parent_path());
  }
  return *std::move(translation);
}

}  // namespace kiln
