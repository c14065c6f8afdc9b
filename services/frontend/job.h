#ifndef KILN_SERVICES_FRONTEND_JOB_H_
#define KILN_SERVICES_FRONTEND_JOB_H_

#include <string>

#include "absl/status/statusor.h"
#include "kiln/worker/v1/frontend.pb.h"
#include "services/base/chip.h"
#include "services/frontend/language.h"
#include "services/frontend/options.h"

namespace kiln {

// For the file at `path`, without its text. `options` have their defaults, as
// from OptionsOf. INVALID_ARGUMENT if the target takes no source, or a named
// SDK does not serve.
absl::StatusOr<worker::v1::FrontendJob> MakeFrontendJob(
    const std::string& path, Language language, const Chip& chip,
    const v1::CompileOptions& options, const FrontendOptions& frontend);

}  // namespace kiln

#endif  // KILN_SERVICES_FRONTEND_JOB_H_
