#ifndef KILN_SERVICES_ASYNC_FOR_EACH_H_
#define KILN_SERVICES_ASYNC_FOR_EACH_H_

#include <cstddef>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "services/async/task.h"
#include "services/base/call_context.h"

namespace kiln {

// Runs `body` for 0 to `count` - 1, starting them in order, at most `width` at
// a time. The first error is the result, and stops the others through the
// context that they are given. A single one changes no thread.
Task<absl::Status> ForEach(
    size_t count, size_t width, const CallContext& context,
    absl::FunctionRef<Task<absl::Status>(size_t, const CallContext&)> body);

}  // namespace kiln

#endif  // KILN_SERVICES_ASYNC_FOR_EACH_H_
