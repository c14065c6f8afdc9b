#ifndef KILN_SERVICES_SERVER_STREAM_SESSION_H_
#define KILN_SERVICES_SERVER_STREAM_SESSION_H_

#include "services/async/task.h"
#include "services/server/call.h"

namespace kiln {

// Serves a call of CompileStream. It ends when the client has sent its last
// request and each has its answer.
Task<> ServeStream(const Call& call);

}  // namespace kiln

#endif  // KILN_SERVICES_SERVER_STREAM_SESSION_H_
