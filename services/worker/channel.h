// The worker's end of the socket in protocol.h.

#ifndef KILN_SERVICES_WORKER_CHANNEL_H_
#define KILN_SERVICES_WORKER_CHANNEL_H_

#include "google/protobuf/message_lite.h"

namespace kiln {

// Both block, and return false if the pool has gone.
bool SendToPool(const google::protobuf::MessageLite& message);
bool ReceiveFromPool(google::protobuf::MessageLite& message);

// Makes this process lead a group, and keeps the socket from its children.
void OpenChannel();

// From now on this process and its children are killed as soon as the pool's
// end closes, even while LLVM spins. It starts a thread.
void DieWithPool();

}  // namespace kiln

#endif  // KILN_SERVICES_WORKER_CHANNEL_H_
