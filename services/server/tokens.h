#ifndef KILN_SERVICES_SERVER_TOKENS_H_
#define KILN_SERVICES_SERVER_TOKENS_H_

#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "services/base/digest.h"

namespace kiln {

// By the token's hash, so that the time of a lookup tells nothing of a token.
using TenantsByToken = absl::flat_hash_map<Sha256, std::string>;

// Reads a file with a line for each token: TOKEN, or TENANT TOKEN. A word that
// starts with # begins a comment.
//
// INVALID_ARGUMENT for a line on which a slip may have made a token that can be
// guessed, or a tenant's name of a secret. The message has `path` and the
// line's number, and no word of the line.
absl::StatusOr<TenantsByToken> ParseTokens(absl::string_view path,
                                           absl::string_view text);

}  // namespace kiln

#endif  // KILN_SERVICES_SERVER_TOKENS_H_
