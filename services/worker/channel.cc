#include "services/worker/channel.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <memory>
#include <string>
#include <thread>

#include "services/worker/protocol.h"

namespace kiln {
namespace {

// Moves all `size` bytes with `transfer`, which is like send or recv.
template <typename Transfer>
bool TransferAll(Transfer transfer, char* data, size_t size, int flags) {
  while (size > 0) {
    const ssize_t done = transfer(kWorkerSocketFd, data, size, flags);
    if (done < 0 && errno == EINTR) continue;
    if (done <= 0) return false;
    data += done;
    size -= done;
  }
  return true;
}

}  // namespace

void OpenChannel() {
  setpgid(0, 0);
  fcntl(kWorkerSocketFd, F_SETFD, FD_CLOEXEC);
}

bool SendToPool(const google::protobuf::MessageLite& message) {
  const FrameSize size = message.ByteSizeLong();
  std::string frame(reinterpret_cast<const char*>(&size), sizeof size);
  return message.AppendToString(&frame) &&
         TransferAll(send, frame.data(), frame.size(), MSG_NOSIGNAL);
}

bool ReceiveFromPool(google::protobuf::MessageLite& message) {
  FrameSize size = 0;
  if (!TransferAll(recv, reinterpret_cast<char*>(&size), sizeof size,
                   MSG_WAITALL)) {
    return false;
  }
  const auto bytes = std::make_unique_for_overwrite<char[]>(size);
  return TransferAll(recv, bytes.get(), size, MSG_WAITALL) &&
         message.ParseFromArray(bytes.get(), static_cast<int>(size));
}

// PR_SET_PDEATHSIG would fire when the thread that started the worker ends.
void DieWithPool() {
  std::thread([] {
    pollfd socket = {.fd = kWorkerSocketFd, .events = POLLRDHUP};
    while (poll(&socket, 1, -1) < 0 && errno == EINTR) {
    }
    kill(0, SIGKILL);
    _exit(1);
  }).detach();
}

}  // namespace kiln
