#include "services/base/retry_hint.h"

#include <cstdint>
#include <string>

#include "absl/strings/cord.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace kiln {

absl::Status Overloaded(absl::string_view cause) {
  constexpr std::chrono::milliseconds kWait(250);
  return WithRetryHint(absl::ResourceExhaustedError(
                           absl::StrCat("the server is overloaded: ", cause)),
                       kWait);
}

absl::Status WithRetryHint(absl::Status status,
                           std::chrono::milliseconds wait) {
  status.SetPayload(kRetryHintKey,
                    absl::Cord(absl::AlphaNum(wait.count()).Piece()));
  return status;
}

std::optional<std::chrono::milliseconds> RetryHintOf(
    const absl::Status& status) {
  const auto text = status.GetPayload(kRetryHintKey);
  uint32_t count = 0;
  if (!text || !absl::SimpleAtoi(std::string(*text), &count))
    return std::nullopt;
  return std::chrono::milliseconds(count);
}

}  // namespace kiln
