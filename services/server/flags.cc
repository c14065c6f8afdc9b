#include "services/server/flags.h"

#include <limits>

#include "CLI/App.hpp"
#include "CLI/Config.hpp"
#include "CLI/Formatter.hpp"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/status_macros.h"
#include "services/base/constants.h"
#include "services/cache/cache_flags.h"
#include "services/frontend/installed.h"
#include "services/pool/pool_flags.h"
#include "services/pool/version.h"

namespace kiln {
namespace {

void AddAddress(CLI::App& app, const std::string& name, const std::string& help,
                const std::function<void(Address)>& take) {
  const auto parse = [=](const std::string& text) {
    absl::StatusOr<Address> address = Address::Parse(text);
    if (!address.ok())
      throw CLI::ValidationError(name, std::string(address.status().message()));
    take(*std::move(address));
  };
  app.add_option_function<std::string>(name, parse, help)->type_name("ADDR");
}

template <typename Number>
void AddCount(CLI::App& app, const std::string& name, const std::string& help,
              Number& value, int least, int most = 1 << 20) {
  app.add_option(name, value, help)
      ->type_name("N")
      ->check(CLI::Range(least, most).description(""));
}

void AddAccessFlags(CLI::App& app, ServerFlags& flags,
                    bool& allow_unauthenticated) {
  app.option_defaults()->group("Access");
  const auto add_file = [&](const char* name, std::string& path,
                            const char* help) {
    // An unset variable in a script must not open the server.
    app.add_option(name, path, help)
        ->type_name("FILE")
        ->check([](const std::string& text) {
          return text.empty() ? "the path is empty" : "";
        });
  };
  AccessOptions& access = flags.server.access;
  add_file("--tls-cert", access.tls_cert, "Serve TLS with this certificate");
  add_file("--tls-key", access.tls_key, "Its private key");
  add_file("--tls-client-ca", access.tls_client_ca,
           "Admit clients whose certificates this has signed");
  add_file("--tokens", access.tokens,
           "Admit these tokens: TOKEN or TENANT TOKEN on each line");
  app.add_flag("--share-cache", flags.coordinator.share_cache,
               "Let tenants hit each other's results");
  const auto add_readers = [&](const std::vector<std::string>& pairs) {
    for (const std::string& text : pairs) {
      std::pair<std::string, std::string> pair =
          absl::StrSplit(text, absl::MaxSplits('=', 1));
      if (pair.first.empty() || pair.second.empty() ||
          absl::StrContains(text, ','))
        throw CLI::ValidationError(
            "--may-read",
            "give two tenants, as in dev=ci, and repeat the flag for more");
      flags.coordinator.may_read.insert(std::move(pair));
    }
  };
  app.add_option_function<std::vector<std::string>>(
         "--may-read", add_readers,
         "Let a tenant hit another's results; repeatable")
      ->type_name("READER=OWNER")
      ->excludes("--share-cache");
  app.add_flag("--allow-unauthenticated", allow_unauthenticated,
               "Serve anyone, also beyond loopback");
  app.add_flag("--allow-no-sandbox", flags.allow_no_sandbox,
               "Serve beyond loopback without Landlock or seccomp");
}

void AddLimitFlags(CLI::App& app, ServerFlags& flags) {
  app.option_defaults()->group("Limits");
  AddSizeFlag(app, "--max-request-size",
              "Of a request, after decompression (default 256M)",
              flags.server.limits.max_request_bytes);
  AddCount(app, "--max-architectures", "In a request (default 128)",
           flags.coordinator.max_architectures, 1);
  AddCount(app, "--max-queue", "Requests that may wait (default 4096)",
           flags.coordinator.max_queued, 0);
  AddSizeFlag(app, "--max-queue-size",
              "Of all requests that arrive, wait or run (default 2G)",
              flags.coordinator.max_queued_bytes);
  AddSecondsFlag(
      app, "--stall-timeout",
      "For a request to arrive, or an answer to be taken (default 120)",
      flags.server.limits.stall_timeout);
  AddJobLimitFlags(app, flags.pool);
  AddSecondsFlag(app, "--drain-timeout",
                 "For requests to finish after SIGTERM (default 30)",
                 flags.drain_timeout);
}

void AddSdk(CLI::App& app, const char* name, const char* variable,
            Language language, std::string& headers) {
  const auto find = [language, &headers](const std::string& root) {
    if (root.empty()) return;
    const auto found = FindSdkHeaders(language, language == v1::LANGUAGE_CUDA,
                                      {.cuda_path = root, .rocm_path = root});
    if (!found.ok())
      throw CLI::ValidationError(std::string(found.status().message()));
    headers = *found;
  };
  app.add_option_function<std::string>(
         name, find, "Let source code in requests include this SDK's headers")
      ->type_name("DIR")
      ->envname(variable);
}

}  // namespace

absl::StatusOr<std::optional<ServerFlags>> ParseServerFlags(
    int argc, const char* const* argv) {
  ServerFlags flags = {.listen = {.host = "127.0.0.1", .port = kDefaultPort}};
  KILN_ASSIGN_OR_RETURN(flags.cache, CacheOptions::FromEnvironment());
  bool allow_unauthenticated = false;

  CLI::App app("Serves Kiln's GPU compiler over gRPC.", "kilnd");
  app.set_version_flag(
      "--version", [] { return DescribeVersion("kilnd"); },
      "Print the versions of Kiln and its toolchain");
  AddAddress(app, "--listen",
             absl::StrCat("HOST:PORT or unix:PATH (default ",
                          flags.listen.ToString(), ")"),
             [&](Address address) { flags.listen = std::move(address); });
  AddCount(app, "--workers", "Jobs at once (default: one for each core)",
           flags.pool.max_workers, 1, kMaxWorkers);
  AddToolchainFlags(app, flags.pool);
  AddSdk(app, "--cuda-path", "KILN_CUDA_PATH", v1::LANGUAGE_CUDA,
         flags.pool.cuda_headers);
  AddSdk(app, "--rocm-path", "KILN_ROCM_PATH", v1::LANGUAGE_HIP,
         flags.pool.rocm_headers);
  app.add_option(
         "--toolchain", flags.toolchains,
         "Offer this nvcc, clang, hipcc or gcc to kiln-launch; repeatable")
      ->type_name("PATH")
      ->allow_extra_args(false);
  AddAddress(
      app, "--metrics-listen", "Serve /metrics for Prometheus here",
      [&](Address address) { flags.metrics_listen = std::move(address); });
  app.add_option("--log", flags.log,
                 "A line of JSON for each request (default -, standard error; "
                 "'' for none)")
      ->type_name("FILE");
  app.option_defaults()->group("Cache");
  AddCacheFlags(app, flags.cache);
  AddServerCacheFlags(app, flags.cache);
  AddAccessFlags(app, flags, allow_unauthenticated);
  AddLimitFlags(app, flags);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help_or_version) {
    app.exit(help_or_version);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    return absl::InvalidArgumentError(
        absl::StrCat(error.what(), " (see kilnd --help)"));
  }

  if (flags.server.limits.max_request_bytes == 0 ||
      flags.server.limits.max_request_bytes > std::numeric_limits<int>::max()) {
    return absl::InvalidArgumentError(
        "--max-request-size has to be above 0 and below 2G, protobuf's own "
        "limit");
  }
  flags.server.limits.max_held_bytes =
      flags.coordinator.max_queued_bytes +
      (flags.cache.disabled ? 0 : flags.cache.memory_bytes);
  if (!flags.coordinator.may_read.empty() &&
      !flags.server.access.authenticates()) {
    return absl::InvalidArgumentError(
        "--may-read needs tenants: name --tokens or --tls-client-ca");
  }
  if (!flags.listen.IsLocal() && !flags.server.access.authenticates() &&
      !allow_unauthenticated) {
    return absl::InvalidArgumentError(
        absl::StrCat("anyone who reaches ", flags.listen.ToString(),
                     " could use this server: name --tokens or "
                     "--tls-client-ca, or pass --allow-unauthenticated"));
  }
  return flags;
}

}  // namespace kiln
