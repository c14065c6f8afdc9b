#include "services/base/address.h"

#include <arpa/inet.h>
#include <sys/un.h>

#include <string>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "services/base/constants.h"

namespace kiln {

absl::StatusOr<Address> Address::Parse(absl::string_view text) {
  const auto invalid = [text](absl::string_view why) {
    return absl::InvalidArgumentError(
        absl::StrCat("'", text, "' is not an address: ", why));
  };
  absl::string_view rest = text;
  if (absl::ConsumePrefix(&rest, "unix:")) {
    if (absl::StartsWith(rest, "///")) rest.remove_prefix(2);
    constexpr size_t kLongest = sizeof(sockaddr_un::sun_path) - 1;
    if (rest.empty() || rest.size() > kLongest) {
      return invalid(
          absl::StrCat("a socket's path has 1 to ", kLongest, " bytes"));
    }
    return Address{.unix_path = std::string(rest)};
  }

  const bool bracketed = absl::ConsumePrefix(&rest, "[");
  const absl::string_view host =
      rest.substr(0, rest.find(bracketed ? ']' : ':'));
  rest.remove_prefix(host.size());
  int port = kDefaultPort;
  if (host.empty() || absl::StrContains(host, '/') ||
      (bracketed && !absl::ConsumePrefix(&rest, "]")) ||
      (!rest.empty() &&
       !(absl::ConsumePrefix(&rest, ":") && absl::SimpleAtoi(rest, &port)))) {
    return invalid("use HOST:PORT, [IPV6]:PORT or unix:PATH");
  }
  if (port < 0 || port > 65535) return invalid("a port is from 0 to 65535");
  return Address{.host = std::string(host), .port = port};
}

bool Address::IsLocal() const {
  in_addr parsed;
  return unix_path || host == "localhost" || host == "::1" ||
         (absl::StartsWith(host, "127.") &&
          inet_pton(AF_INET, host.c_str(), &parsed) == 1);
}

std::string Address::ToString() const {
  if (unix_path) return absl::StrCat("unix:", *unix_path);
  if (absl::StrContains(host, ':')) return absl::StrCat("[", host, "]:", port);
  return absl::StrCat(host, ":", port);
}

}  // namespace kiln
