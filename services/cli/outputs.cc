#include "services/cli/outputs.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <system_error>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "core/status_macros.h"
#include "services/base/digest.h"
#include "services/base/unique_fd.h"
#include "services/cli/c_header.h"
#include "services/frontend/make_rule.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;

// A slash would let a server's answer choose the folder.
std::string NamePart(absl::string_view text) {
  return absl::StrReplaceAll(text, {{":", "_"}, {"/", "_"}});
}

// A kernel's name may have any bytes, and be longer than a file's can.
std::string KernelPart(absl::string_view kernel) {
  if (kernel.empty()) return "";
  constexpr size_t kLongest = 120;
  std::string part(kernel.substr(0, kLongest));
  std::ranges::replace_if(
      part, [](char c) { return !absl::ascii_isalnum(c) && c != '$'; }, '_');
  if (part == kernel) return "." + part;
  return absl::StrCat(
      ".", part, "-",
      absl::BytesToHexString(BytesOf(HashOf(kernel)).substr(0, 8)));
}

bool EmitsOnlyText(const CompileFlags& flags) {
  return flags.c_header ||
         (flags.containers.empty() &&
          std::ranges::all_of(flags.emitted_kinds, [](int kind) {
            return kind == v1::ARTIFACT_KIND_ASSEMBLY ||
                   kind == v1::ARTIFACT_KIND_LLVM_IR;
          }));
}

bool IsTerminal(const std::string& path) {
  if (path == "-") return isatty(STDOUT_FILENO);
  std::error_code error;
  return fs::is_character_file(path, error) &&
         isatty(UniqueFd(open(path.c_str(),
                              O_WRONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC))
                    .get());
}

// The final names are known only from the results, where Claim checks them.
absl::Status CheckNamesDiffer(const CompileFlags& flags) {
  std::map<std::string, std::string> jobs;
  for (const std::string& input : flags.inputs) {
    for (const std::string& architecture : flags.request.architectures()) {
      const std::string job = absl::StrCat(input, " for ", architecture);
      const auto [other, added] = jobs.emplace(
          OutputName(input, absl::AsciiStrToLower(architecture), "*"), job);
      if (!added) {
        return absl::InvalidArgumentError(absl::StrCat(
            other->second, " and ", job, " would both be written to ",
            other->first, ": compile them separately, with -o"));
      }
    }
  }
  return absl::OkStatus();
}

}  // namespace

std::string OutputName(const std::string& input, absl::string_view architecture,
                       absl::string_view extension, absl::string_view kernel) {
  std::string stem = input == "-" ? "stdin" : fs::path(input).stem().string();
  const std::string suffix =
      architecture.empty() ? "" : absl::StrCat(".", NamePart(architecture));
  if (absl::EndsWithIgnoreCase(NamePart(stem), suffix)) {
    stem.resize(stem.size() - suffix.size());
  }
  return absl::StrCat(stem, KernelPart(kernel), suffix, ".",
                      NamePart(extension));
}

absl::StatusOr<std::unique_ptr<Outputs>> Outputs::Plan(
    const CompileFlags& flags) {
  std::string path = flags.result.output;
  std::error_code error;
  const fs::file_status existing = fs::status(path, error);
  Kind kind = Kind::kFile;
  if (path == "-" || fs::is_other(existing)) {
    kind = Kind::kStream;
  } else if (path.empty() || path.ends_with('/') ||
             fs::is_directory(existing)) {
    kind = Kind::kFolder;
    if (!path.empty() && !path.ends_with('/')) path += '/';
  }
  std::unique_ptr<Outputs> outputs(new Outputs(kind, path));
  for (const auto* paths : {&flags.inputs, &flags.link_inputs}) {
    for (const std::string& input : *paths) {
      if (const auto id = IdentifyInput(input)) outputs->inputs_.insert(*id);
    }
  }

  const size_t count =
      flags.inputs.size() *
      (flags.request.architectures_size() * flags.emitted_kinds.size() +
       flags.containers.size());
  absl::Status status;
  if (kind == Kind::kFolder) {
    status = CheckNamesDiffer(flags);
  } else if (flags.request.options().split() == v1::SPLIT_BINARY_PER_KERNEL &&
             path != "/dev/null") {
    status = absl::InvalidArgumentError(
        "--binary-per-kernel writes a file for each kernel: give -o a folder, "
        "with / at its end");
  } else if (count > 1 && path != "/dev/null") {
    status = absl::InvalidArgumentError(
        absl::StrCat("-o ", path, " takes one output, but there are ", count,
                     ": name a folder, with / at its end"));
  } else if (kind == Kind::kFile) {
    status = outputs->RefuseInput(path);
  } else if (!EmitsOnlyText(flags) && IsTerminal(path)) {
    status = absl::InvalidArgumentError(
        "refusing to write binary output to a terminal: redirect it, or use "
        "--emit asm");
  }
  if (!flags.symbol.empty() && (count > 1 || flags.request.options().split() ==
                                                 v1::SPLIT_BINARY_PER_KERNEL)) {
    status.Update(absl::InvalidArgumentError(
        "--symbol names the array of one output, but there are several"));
  }
  outputs->kinds_ = flags.emitted_kinds;
  outputs->c_header_ = flags.c_header;
  outputs->symbol_ = flags.symbol;
  outputs->writes_rules_ = flags.write_dependencies;
  outputs->rule_targets_ = flags.dependency_targets;
  outputs->rule_path_ = flags.dependency_file;
  if (flags.write_dependencies && kind == Kind::kStream) {
    status.Update(
        absl::InvalidArgumentError("-MD needs an output that is a file"));
  }
  outputs->saved_request_ = flags.saved_request;
  if (status.ok() && !flags.saved_request.empty()) {
    status = flags.saved_request == path || IsTerminal(flags.saved_request)
                 ? absl::InvalidArgumentError(
                       "--save-request needs a file of its own")
                 : outputs->Claim(flags.saved_request);
  }
  KILN_RETURN_IF_ERROR(status);
  return outputs;
}

absl::Status Outputs::Write(const std::string& input,
                            const v1::CompileResult& result,
                            const std::vector<std::string>& prerequisites) {
  const bool is_container = result.architecture().empty();
  std::vector<std::string> paths;
  std::vector<std::pair<std::string, const v1::Artifact*>> named;
  for (const v1::Artifact& artifact : result.artifacts()) {
    if (!is_container && std::ranges::count(kinds_, artifact.kind()) == 0)
      continue;
    named.emplace_back(OutputName(input, result.architecture(),
                                  artifact.file_extension(), artifact.kernel()),
                       &artifact);
    paths.push_back(path_);
    if (kind_ != Kind::kFolder) continue;
    absl::StrAppend(&paths.back(), named.back().first, c_header_ ? ".h" : "");
    KILN_RETURN_IF_ERROR(Claim(paths.back()));
  }
  if (kind_ == Kind::kFolder && !path_.empty() && !paths.empty()) {
    std::error_code error;
    if (fs::create_directories(path_, error); error) {
      return absl::UnknownError(
          absl::StrCat("cannot create ", path_, ": ", error.message()));
    }
  }
  for (size_t i = 0; i < paths.size(); ++i) {
    const auto& [name, artifact] = named[i];
    const absl::Status status =
        c_header_ ? WriteOutput(paths[i], Embed(name, *artifact))
                  : WriteOutput(paths[i], artifact->data());
    if (!status.ok()) {
      return absl::UnknownError(absl::StrCat(
          "cannot write ", paths[i] == "-" ? "to standard output" : paths[i],
          ": ", status.message()));
    }
  }
  if (!writes_rules_ || paths.empty() || prerequisites.empty())
    return absl::OkStatus();
  return WriteRule(paths, is_container, prerequisites);
}

std::string Outputs::Embed(const std::string& name,
                           const v1::Artifact& artifact) const {
  // A bundle's images are aligned to pages from its start.
  const size_t alignment = artifact.file_extension() == "bundle" ? 4096 : 16;
  return CHeader(symbol_.empty() ? CIdentifier(name) : symbol_, artifact.data(),
                 alignment);
}

absl::Status Outputs::WriteRule(const std::vector<std::string>& targets,
                                bool is_container,
                                const std::vector<std::string>& prerequisites) {
  const std::string path =
      !rule_path_.empty() ? rule_path_
      : is_container ? targets[0] + ".d"
                     : fs::path(targets[0]).replace_extension("d").string();
  if (std::ranges::count(targets, path) != 0) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the rule would overwrite ", path, ": name another file with -MF"));
  }
  KILN_RETURN_IF_ERROR(Claim(path));
  const absl::StatusOr<std::string> rule =
      rule_targets_.empty()
          ? FormatRule(targets, prerequisites)
          : FormatRule(rule_targets_, prerequisites, /*escapes_targets=*/false);
  if (!rule.ok()) {
    // With no rule, a build would take them to be up to date for ever.
    std::error_code ignored;
    for (const std::string& target : targets) {
      if (kind_ != Kind::kStream) fs::remove(target, ignored);
    }
    return rule.status();
  }
  absl::Status status = WriteOutput(path, *rule);
  if (status.ok()) return status;
  return absl::UnknownError(
      absl::StrCat("cannot write ", path, ": ", status.message()));
}

absl::Status Outputs::SaveRequest(const v1::CompileRequest& request) const {
  if (saved_request_.empty()) return absl::OkStatus();
  absl::Status status =
      WriteOutput(saved_request_, request.SerializeAsString());
  if (status.ok()) return status;
  return absl::UnknownError(
      absl::StrCat("cannot write ", saved_request_, ": ", status.message()));
}

absl::Status Outputs::RefuseInput(const std::string& path) const {
  const std::optional<FileId> id = IdentifyInput(path);
  if (!id || !inputs_.contains(*id)) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      "the output ", path, " would overwrite an input: name another"));
}

absl::Status Outputs::Claim(const std::string& path) {
  KILN_RETURN_IF_ERROR(RefuseInput(path));
  MutexLock lock(mutex_);
  if (claimed_.insert(path).second) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("two outputs would both be written to ", path,
                   ": compile them separately, with -o"));
}

}  // namespace kiln
