#ifndef KILN_SERVICES_SERVER_STREAM_SESSION_H_
#define KILN_SERVICES_SERVER_STREAM_SESSION_H_

#include "kiln/v1/compiler.grpc.pb.h"
#include "services/server/call.h"

namespace kiln {

using CompileStream = grpc::ServerReaderWriter<v1::CompileStreamResponse,
                                               v1::CompileStreamRequest>;

// Returns when the client has sent its last request and each has its answer.
void ServeStream(CompileStream& stream, const Call& call,
                 const Facilities& facilities);

}  // namespace kiln

#endif  // KILN_SERVICES_SERVER_STREAM_SESSION_H_
