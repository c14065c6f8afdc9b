// An overloaded server says when to come back. RESOURCE_EXHAUSTED without such
// a hint means that the request will never fit.

#ifndef KILN_SERVICES_BASE_RETRY_HINT_H_
#define KILN_SERVICES_BASE_RETRY_HINT_H_

#include <chrono>
#include <optional>

#include "absl/status/status.h"

namespace kiln {

// The trailing metadata that carries it, as gRPC's own retries read it.
inline constexpr char kRetryHintKey[] = "grpc-retry-pushback-ms";

// RESOURCE_EXHAUSTED, with a hint.
absl::Status Overloaded(absl::string_view cause);

absl::Status WithRetryHint(absl::Status status, std::chrono::milliseconds wait);

std::optional<std::chrono::milliseconds> RetryHintOf(
    const absl::Status& status);

}  // namespace kiln

#endif  // KILN_SERVICES_BASE_RETRY_HINT_H_
