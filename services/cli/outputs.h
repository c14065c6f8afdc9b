#ifndef KILN_SERVICES_CLI_OUTPUTS_H_
#define KILN_SERVICES_CLI_OUTPUTS_H_

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "kiln/v1/compiler.pb.h"
#include "services/base/mutex.h"
#include "services/cli/compile_flags.h"
#include "services/cli/files.h"

namespace kiln {

// STEM[.KERNEL].ARCH.EXTENSION for the input at the path `input`. A stem that
// already ends in the architecture does not get it again. A container has none.
std::string OutputName(const std::string& input, absl::string_view architecture,
                       absl::string_view extension,
                       absl::string_view kernel = "");

// Decides where each artifact goes, and writes it. It overwrites no input, and
// writes no file twice. Thread-safe.
class Outputs {
 public:
  // INVALID_ARGUMENT for the conflicts that show before anything is compiled.
  static absl::StatusOr<std::unique_ptr<Outputs>> Plan(
      const CompileFlags& flags);

  // Writes those of the artifacts of `input` that were asked for. A conflict is
  // INVALID_ARGUMENT, and then none of them is written. With -MD it adds a rule
  // for Make, if there are `prerequisites`.
  absl::Status Write(const std::string& input, const v1::CompileResult& result,
                     const std::vector<std::string>& prerequisites);

  // Writes `request` to where --save-request says, if anywhere.
  absl::Status SaveRequest(const v1::CompileRequest& request) const;

 private:
  enum class Kind {
    kFolder,
    kFile,
    kStream,  // Standard output, a device or a pipe.
  };

  Outputs(Kind kind, std::string path) : kind_(kind), path_(std::move(path)) {}

  std::string Embed(const std::string& name,
                    const v1::Artifact& artifact) const;
  absl::Status WriteRule(const std::vector<std::string>& targets,
                         bool is_container,
                         const std::vector<std::string>& prerequisites);
  absl::Status RefuseInput(const std::string& path) const;
  absl::Status Claim(const std::string& path);

  const Kind kind_;
  const std::string path_;  // A folder's is empty or ends in a slash.
  std::set<FileId> inputs_;
  std::vector<v1::ArtifactKind> kinds_;
  bool c_header_ = false;
  std::string symbol_;
  std::string saved_request_;
  bool writes_rules_ = false;
  std::vector<std::string> rule_targets_;
  std::string rule_path_;

  Mutex mutex_;
  std::set<std::string> claimed_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace kiln

#endif  // KILN_SERVICES_CLI_OUTPUTS_H_
