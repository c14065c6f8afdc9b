#ifndef KILN_SERVICES_STEPS_RULES_H_
#define KILN_SERVICES_STEPS_RULES_H_

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "kiln/launch/v1/steps.pb.h"

namespace kiln::launch {

// Whether steps of this kind of tool can be jobs.
bool IsKnownKind(absl::string_view kind);

// INVALID_ARGUMENT, which names the word, unless Kiln knows each argument. None
// that it knows loads code, or names a file outside the step's folder.
absl::Status CheckStep(const v1::Step& step);

}  // namespace kiln::launch

#endif  // KILN_SERVICES_STEPS_RULES_H_
