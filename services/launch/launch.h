#ifndef KILN_SERVICES_LAUNCH_LAUNCH_H_
#define KILN_SERVICES_LAUNCH_LAUNCH_H_

#include "absl/status/status.h"
#include "services/launch/compilers.h"
#include "services/launch/plan.h"

namespace kiln::launch {

// Does all that the call would do. After an error the caller should run the
// compiler itself. It is for a process that has no other thread, and ends soon.
absl::Status Launch(Compiler compiler, Call call);

}  // namespace kiln::launch

#endif  // KILN_SERVICES_LAUNCH_LAUNCH_H_
