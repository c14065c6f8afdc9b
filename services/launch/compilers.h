#ifndef KILN_SERVICES_LAUNCH_COMPILERS_H_
#define KILN_SERVICES_LAUNCH_COMPILERS_H_

#include <string>

#include "absl/status/statusor.h"
#include "services/base/call_context.h"
#include "services/frontend/watch.h"
#include "services/launch/plan.h"

namespace kiln::launch {

enum class Compiler { kNvcc, kClang, kHipcc, kPtxas, kOther };

// By the file's name.
Compiler CompilerAt(const std::string& path);

// The files that the call names for more flags.
Words FilesOfFlags(const Call& call);

// Each command in the plan starts with its program's path. `watch` learns what
// the plan depends on. The errors are those of plan.h, and ABORTED if the
// compiler refuses the call.
absl::StatusOr<Plan> AskForPlan(Compiler compiler, const Call& call,
                                Watch& watch, const CallContext& context);

}  // namespace kiln::launch

#endif  // KILN_SERVICES_LAUNCH_COMPILERS_H_
