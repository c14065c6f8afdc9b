// Source code becomes IR on the caller's machine, where its headers are.

#ifndef KILN_SERVICES_FRONTEND_FRONTEND_H_
#define KILN_SERVICES_FRONTEND_FRONTEND_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "kiln/v1/compiler.pb.h"
#include "services/base/call_context.h"
#include "services/base/chip.h"
#include "services/frontend/language.h"
#include "services/frontend/options.h"

namespace kiln {

struct Translation {
  // clang's diagnostics, the time that it took, and the outcome.
  v1::CompileResult result;
  std::string bitcode;
  // The name that the file has in the diagnostics and the bitcode.
  std::string file;
  // The source and its headers.
  std::vector<std::string> prerequisites;
};

// Runs clang on the file at `path`. The errors are those of MakeClangCommand
// and of `context`, and UNAVAILABLE if clang does not run or crashes.
absl::StatusOr<Translation> Translate(const std::string& path,
                                      Language language, const Chip& chip,
                                      const v1::CompileOptions& options,
                                      const FrontendOptions& frontend,
                                      const CallContext& context);

}  // namespace kiln

#endif  // KILN_SERVICES_FRONTEND_FRONTEND_H_
