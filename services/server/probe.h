#ifndef KILN_SERVICES_SERVER_PROBE_H_
#define KILN_SERVICES_SERVER_PROBE_H_

#include "absl/status/status.h"
#include "services/base/address.h"

namespace kiln {

// UNAVAILABLE, with the cause, unless a server can listen on `address`. Left to
// itself, gRPC gives no cause, settles for some of a name's addresses, and
// takes a Unix socket away from the server that is listening on it.
absl::Status ProbeListenAddress(const Address& address);

}  // namespace kiln

#endif  // KILN_SERVICES_SERVER_PROBE_H_
