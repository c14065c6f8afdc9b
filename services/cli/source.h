#ifndef KILN_SERVICES_CLI_SOURCE_H_
#define KILN_SERVICES_CLI_SOURCE_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/cli/compile_flags.h"
#include "services/cli/endpoint.h"
#include "services/cli/outputs.h"
#include "services/frontend/language.h"
#include "services/frontend/make_rule.h"

namespace kiln {

// Compiles the source file at `path`, which clang reads anew for each of the
// architectures in `request`. `prerequisites` gets an element for each.
absl::StatusOr<v1::CompileResponse> CompileSource(
    const std::string& path, Language language,
    const v1::CompileRequest& request, const CompileFlags& flags,
    const Endpoint& endpoint, const Outputs& outputs,
    std::vector<Paths>& prerequisites);

}  // namespace kiln

#endif  // KILN_SERVICES_CLI_SOURCE_H_
