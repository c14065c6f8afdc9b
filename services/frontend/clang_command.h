#ifndef KILN_SERVICES_FRONTEND_CLANG_COMMAND_H_
#define KILN_SERVICES_FRONTEND_CLANG_COMMAND_H_

#include <filesystem>
#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "kiln/v1/options.pb.h"
#include "services/base/chip.h"
#include "services/frontend/language.h"
#include "services/frontend/options.h"

namespace kiln {

struct ClangCommand {
  ClangCommand With(std::initializer_list<std::string> flags) const;

  // Writes the unoptimized bitcode of the device code to standard output, and a
  // rule of Make for the target "_" to descriptor 3. The last is the file.
  std::vector<std::string> words;
  // The folder of the SDK's headers, or empty.
  std::filesystem::path sdk;
  // Whether the bitcode is the same wherever the checkout lies, and the names
  // that it has for folders on the command line. All end in a slash.
  bool hides_places = false;
  std::vector<std::pair<std::string, std::string>> renamed_folders;
};

// Or else as HIP.
inline bool ReadsAsCuda(const Chip& chip) {
  return chip.target.source_dialect() == v1::SOURCE_DIALECT_CUDA;
}

// `options` have their defaults, as from OptionsOf. INVALID_ARGUMENT if the
// target takes no source or a named SDK does not serve, and UNAVAILABLE if
// there is no clang.
absl::StatusOr<ClangCommand> MakeClangCommand(const std::string& path,
                                              Language language,
                                              const Chip& chip,
                                              const v1::CompileOptions& options,
                                              const FrontendOptions& frontend);

}  // namespace kiln

#endif  // KILN_SERVICES_FRONTEND_CLANG_COMMAND_H_
