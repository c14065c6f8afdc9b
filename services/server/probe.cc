#include "services/server/probe.h"

#include <netdb.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <memory>
#include <string>

#include "absl/strings/str_cat.h"
#include "services/base/text.h"
#include "services/base/unique_fd.h"

namespace kiln {
namespace {

// These return why the address cannot be used, or nothing if it can.

std::string ProbeUnix(const std::string& path) {
  sockaddr_un name = {.sun_family = AF_UNIX};
  path.copy(name.sun_path, sizeof(name.sun_path) - 1);
  const auto* address = reinterpret_cast<const sockaddr*>(&name);
  const UniqueFd probe(
      socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  struct stat file;
  if (stat(path.c_str(), &file) != 0) {
    if (bind(probe.get(), address, sizeof(name)) != 0) return ErrnoText(errno);
    unlink(path.c_str());
    return "";
  }
  if (!S_ISSOCK(file.st_mode)) return "the file exists and is not a socket";
  if (connect(probe.get(), address, sizeof(name)) == 0)
    return ErrnoText(EADDRINUSE);
  // A socket that refuses was left by a dead server, and gRPC replaces it.
  return errno == ECONNREFUSED ? "" : ErrnoText(errno);
}

std::string ProbeTcp(const std::string& host, int port) {
  const addrinfo hints = {.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(host.c_str(), absl::StrCat(port).c_str(),
                                    &hints, &found)) {
    return gai_strerror(error);
  }
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(found,
                                                                 freeaddrinfo);
  bool bound = false;
  int error = 0;
  for (const addrinfo* each = found; each != nullptr; each = each->ai_next) {
    const UniqueFd probe(
        socket(each->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const int on = 1;
    if (probe.valid() &&
        setsockopt(probe.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on)) ==
            0 &&
        bind(probe.get(), each->ai_addr, each->ai_addrlen) == 0) {
      bound = true;
    } else if (error = errno; error == EADDRINUSE) {
      return ErrnoText(error);
    }
  }
  return bound ? "" : ErrnoText(error);
}

}  // namespace

absl::Status ProbeListenAddress(const Address& address) {
  const std::string problem = address.unix_path
                                  ? ProbeUnix(*address.unix_path)
                                  : ProbeTcp(address.host, address.port);
  if (problem.empty()) return absl::OkStatus();
  return absl::UnavailableError(
      absl::StrCat("cannot listen on ", address.ToString(), ": ", problem));
}

}  // namespace kiln
