#include "services/server/inflate_limit.h"

#include <zlib.h>

#include <atomic>

namespace kiln {
namespace {

std::atomic<uint64_t> limit = UINT64_MAX;

}  // namespace

void LimitInflatedMessages(uint64_t bytes) { limit = bytes; }

// The linker's --wrap=inflate sends gRPC's calls of zlib here.
extern "C" int RealInflate(z_streamp stream,
                           int flush) __asm__("__real_inflate");
extern "C" int LimitedInflate(z_streamp stream,
                              int flush) __asm__("__wrap_inflate");

int LimitedInflate(z_streamp stream, int flush) {
  if (stream->total_out <= limit) return RealInflate(stream, flush);
  stream->avail_in = 0;
  return Z_STREAM_END;
}

}  // namespace kiln
