#ifndef KILN_SERVICES_FRONTEND_CLANG_COMMAND_H_
#define KILN_SERVICES_FRONTEND_CLANG_COMMAND_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "kiln/v1/options.pb.h"
#include "services/frontend/language.h"
#include "services/frontend/options.h"

namespace kiln {

struct ClangCommand {
  // Writes the unoptimized bitcode of the device code to standard output, and a
  // rule of Make for the target "_" to descriptor 3. The last is the file.
  std::vector<std::string> words;
  // Whether Kiln's own header stands in for an SDK.
  bool uses_own_header = false;
};

// INVALID_ARGUMENT if a named SDK is none, and UNAVAILABLE if there is no
// clang.
absl::StatusOr<ClangCommand> MakeClangCommand(const std::string& path,
                                              Language language,
                                              const std::string& architecture,
                                              const v1::CompileOptions& options,
                                              const FrontendOptions& frontend);

}  // namespace kiln

#endif  // KILN_SERVICES_FRONTEND_CLANG_COMMAND_H_
