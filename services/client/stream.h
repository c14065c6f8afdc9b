#ifndef KILN_SERVICES_CLIENT_STREAM_H_
#define KILN_SERVICES_CLIENT_STREAM_H_

#include <cstddef>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "services/client/servers.h"

namespace kiln {

using AnswerCallback = absl::FunctionRef<void(
    size_t index, absl::StatusOr<v1::CompileResponse> answer)>;

// Sends those of `requests` that `pending` lists on one stream, and answers
// what it can. Leaves in `pending` the ones to send again, and returns why.
absl::Status RunStream(Servers::Attempt& attempt,
                       absl::Span<const v1::CompileRequest> requests,
                       std::vector<size_t>& pending, AnswerCallback on_answer);

}  // namespace kiln

#endif  // KILN_SERVICES_CLIENT_STREAM_H_
