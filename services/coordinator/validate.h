// Checks what is wrong with a request whatever its modules hold. Each failure
// is INVALID_ARGUMENT, and names the field.

#ifndef KILN_SERVICES_COORDINATOR_VALIDATE_H_
#define KILN_SERVICES_COORDINATOR_VALIDATE_H_

#include "absl/status/status.h"
#include "google/protobuf/message.h"
#include "kiln/v1/compiler.pb.h"

namespace kiln {

// Refuses a field or an enum value that this build does not know, at any depth.
// It comes from a newer client, which must not take it to have been obeyed.
absl::Status RefuseUnknownFields(const google::protobuf::Message& message);

// The same, and refuses a request that lacks a module or an architecture.
absl::Status ValidateRequest(const v1::CompileRequest& request);
absl::Status ValidateRequest(const v1::PackRequest& request);

// FAILED_PRECONDITION unless `required` is empty or the toolchain's.
absl::Status CheckFingerprint(absl::string_view required,
                              const v1::Toolchain& toolchain);

}  // namespace kiln

#endif  // KILN_SERVICES_COORDINATOR_VALIDATE_H_
