#ifndef KILN_SERVICES_SERVER_INFLATE_LIMIT_H_
#define KILN_SERVICES_SERVER_INFLATE_LIMIT_H_

#include <cstdint>

namespace kiln {

// gRPC 1.51 inflates a compressed message whole before it looks at its size, so
// that 1 MB from a client can take 1 GB. This ends the inflating just past
// `bytes`, and gRPC then refuses the message as too large. It holds for the
// whole process.
void LimitInflatedMessages(uint64_t bytes);

}  // namespace kiln

#endif  // KILN_SERVICES_SERVER_INFLATE_LIMIT_H_
