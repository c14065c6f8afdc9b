// Source code becomes IR on the caller's machine, where its headers are.

#ifndef KILN_SERVICES_FRONTEND_FRONTEND_H_
#define KILN_SERVICES_FRONTEND_FRONTEND_H_

#include <string>

#include "absl/status/statusor.h"
#include "kiln/local/v1/memory.pb.h"
#include "services/base/call_context.h"
#include "services/base/chip.h"
#include "services/cache/store.h"
#include "services/frontend/language.h"
#include "services/frontend/options.h"

namespace kiln {

using local::v1::Translation;

// Runs clang on the file at `path`, unless `memory`, which may be null, has
// what that would give. The errors are those of MakeClangCommand and of
// `context`, and UNAVAILABLE if clang does not run or crashes.
absl::StatusOr<Translation> Translate(const std::string& path,
                                      Language language, const Chip& chip,
                                      const v1::CompileOptions& options,
                                      const FrontendOptions& frontend,
                                      Store* memory,
                                      const CallContext& context);

}  // namespace kiln

#endif  // KILN_SERVICES_FRONTEND_FRONTEND_H_
