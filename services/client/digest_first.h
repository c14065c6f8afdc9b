#ifndef KILN_SERVICES_CLIENT_DIGEST_FIRST_H_
#define KILN_SERVICES_CLIENT_DIGEST_FIRST_H_

#include <optional>

#include "kiln/v1/compiler.pb.h"

namespace kiln {

// `request` with digests in place of its large modules and of their headers,
// which is enough if the server has the result or the headers. Nothing if that
// would not be worth a second round trip.
std::optional<v1::CompileRequest> WithDigests(
    const v1::CompileRequest& request);

}  // namespace kiln

#endif  // KILN_SERVICES_CLIENT_DIGEST_FIRST_H_
