#include "services/cache/redis_options.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/status_macros.h"
#include "services/base/address.h"
#include "services/base/secrets.h"

namespace kiln {
namespace {

std::optional<std::string> PercentDecode(absl::string_view text) {
  std::string decoded;
  while (!text.empty()) {
    if (absl::ConsumePrefix(&text, "%")) {
      const absl::string_view digits = text.substr(0, 2);
      if (digits.size() < 2 ||
          !std::ranges::all_of(digits, absl::ascii_isxdigit))
        return std::nullopt;
      decoded += absl::HexStringToBytes(digits);
      text.remove_prefix(2);
    } else {
      decoded += text.front();
      text.remove_prefix(1);
    }
  }
  return decoded;
}

absl::Status Invalid(absl::string_view why) {
  return absl::InvalidArgumentError(absl::StrCat("--redis: ", why));
}

absl::StatusOr<RedisAddress> ParseUrl(absl::string_view url) {
  constexpr int kRedisPort = 6379, kSentinelPort = 26379;
  constexpr char kForm[] =
      "use redis[s]://[[USER]:PASSWORD@]HOST[:PORT][/DB], or "
      "redis[s]+sentinel://[[USER]:PASSWORD@]HOST[:PORT][,...]/NAME[/DB]";
  if (!absl::ConsumePrefix(&url, "redis")) return Invalid(kForm);
  RedisAddress address;
  address.uses_tls = absl::ConsumePrefix(&url, "s");
  const bool has_sentinels = absl::ConsumePrefix(&url, "+sentinel");
  if (!absl::ConsumePrefix(&url, "://")) return Invalid(kForm);

  if (const size_t at = url.rfind('@'); at != url.npos) {
    const size_t colon = url.find(':');
    if (colon > at) return Invalid(kForm);
    auto user = PercentDecode(url.substr(0, colon));
    auto password = PercentDecode(url.substr(colon + 1, at - colon - 1));
    if (!user || !password)
      return Invalid("in a user or a password, write % as %25");
    address.user = *std::move(user);
    address.password = *std::move(password);
    url.remove_prefix(at + 1);
  }

  if (url.find_first_of("?#") != url.npos) return Invalid(kForm);
  const auto next_part = [&] {
    const absl::string_view part = url.substr(0, url.find('/'));
    url = absl::ClippedSubstr(url, part.size() + 1);
    return part;
  };
  for (const absl::string_view place : absl::StrSplit(next_part(), ',')) {
    absl::StatusOr<Address> host = Address::Parse(place);
    if (!host.ok() || host->unix_path || host->port == 0) return Invalid(kForm);
    if (!absl::StrContains(place, ':') || place.back() == ']')
      host->port = has_sentinels ? kSentinelPort : kRedisPort;
    address.hosts.push_back(*std::move(host));
  }
  if (has_sentinels) address.primary = std::string(next_part());
  if ((has_sentinels ? address.primary.empty() : address.hosts.size() > 1) ||
      (!url.empty() && !absl::SimpleAtoi(url, &address.database)) ||
      address.database < 0)
    return Invalid(kForm);
  return address;
}

absl::StatusOr<std::string> ReadPassword(const std::string& path) {
  KILN_ASSIGN_OR_RETURN(const std::string text, ReadSettingsFile(path));
  std::string password = text.substr(0, text.find('\n'));
  if (!password.empty()) return password;
  return absl::InvalidArgumentError(
      absl::StrCat(path, " has no password on its first line"));
}

}  // namespace

absl::StatusOr<RedisAddress> RedisAddress::From(const RedisOptions& options) {
  KILN_ASSIGN_OR_RETURN(RedisAddress address, ParseUrl(options.url));
  if (!options.password_file.empty()) {
    if (!address.password.empty())
      return Invalid("give a password here or in --redis-password-file");
    KILN_ASSIGN_OR_RETURN(address.password,
                          ReadPassword(options.password_file));
  }
  if (!options.ca_file.empty()) {
    if (!address.uses_tls) return Invalid("--redis-ca needs rediss://");
    KILN_ASSIGN_OR_RETURN(address.authorities,
                          ReadCertificates(options.ca_file));
  }
  return address;
}

std::string RedisAddress::ToString() const {
  std::string url = absl::StrCat(uses_tls ? "rediss" : "redis",
                                 primary.empty() ? "://" : "+sentinel://");
  for (const Address& host : hosts) absl::StrAppend(&url, host.ToString(), ",");
  url.back() = '/';
  return absl::StrCat(url, primary, primary.empty() ? "" : "/", database);
}

}  // namespace kiln
