#include "services/server/descriptors.h"

#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>

namespace kiln {
namespace {

std::atomic<rlim_t> reserved = 0;

// A new descriptor is the lowest that is free.
bool IsReserved(int descriptor) {
  rlimit files = {};
  return getrlimit(RLIMIT_NOFILE, &files) == 0 &&
         descriptor + std::min(reserved.load(), files.rlim_cur / 2) >=
             files.rlim_cur;
}

}  // namespace

void ManageDescriptors(int reserve) {
  reserved = reserve;
  if (rlimit files = {}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
}

// The linker's --wrap=accept4 sends gRPC's calls here.
extern "C" int RealAccept(int listener, sockaddr* peer, socklen_t* size,
                          int flags) __asm__("__real_accept4");
extern "C" int GuardedAccept(int listener, sockaddr* peer, socklen_t* size,
                             int flags) __asm__("__wrap_accept4");

int GuardedAccept(int listener, sockaddr* peer, socklen_t* size, int flags) {
  const socklen_t room = size == nullptr ? 0 : *size;
  while (true) {
    const int connection = RealAccept(listener, peer, size, flags);
    if (connection < 0) {
      // Only a listener that has been closed is at its end. Otherwise gRPC
      // should try again with the next connection.
      if (errno != EINVAL && errno != EBADF && errno != EINTR) errno = EAGAIN;
      return -1;
    }
    if (!IsReserved(connection)) return connection;
    close(connection);
    if (size != nullptr) *size = room;
  }
}

}  // namespace kiln
