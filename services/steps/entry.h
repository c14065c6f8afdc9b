// A step in the cache.

#ifndef KILN_SERVICES_STEPS_ENTRY_H_
#define KILN_SERVICES_STEPS_ENTRY_H_

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "kiln/launch/v1/steps.pb.h"
#include "kiln/v1/compiler.pb.h"
#include "services/cache/store.h"

namespace kiln::launch {

// Covers all of the step but its inputs' contents, for which the hashes stand.
CacheKey KeyOfStep(const v1::Step& step, absl::string_view tenant = "");

// The cache holds only results of compiles, so a step's is an artifact.
kiln::v1::CompileResult AsEntry(const v1::StepResult& result);
absl::StatusOr<v1::StepResult> FromEntry(const kiln::v1::CompileResult& entry);

}  // namespace kiln::launch

#endif  // KILN_SERVICES_STEPS_ENTRY_H_
