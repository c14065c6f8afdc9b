#include "services/cache/cache_flags.h"

#include <chrono>
#include <cmath>

#include "CLI/App.hpp"
#include "CLI/Config.hpp"
#include "CLI/Formatter.hpp"
#include "services/base/text.h"

namespace kiln {
namespace {

void AddRedisFlags(CLI::App& command, RedisOptions& options) {
  CLI::Option* const url =
      command
          .add_option("--redis", options.url,
                      "Share results and compiles through "
                      "redis[s]://[[USER]:PASSWORD@]HOST[:PORT][/DB], or "
                      "redis[s]+sentinel://...HOST[,...]/NAME[/DB]")
          ->type_name("URL");
  const auto add_file = [&](const char* name, std::string& path,
                            const char* help) {
    command.add_option(name, path, help)->type_name("FILE")->needs(url);
  };
  add_file("--redis-password-file", options.password_file,
           "Read the password from this file's first line");
  add_file("--redis-ca", options.ca_file,
           "Trust this authority for Redis (default: the system's)");
  const auto add_time = [&](const char* name, std::chrono::milliseconds& time,
                            int most, const char* help) {
    const auto take = [name, most, &time](double seconds) {
      if (!(seconds >= 0.01 && seconds <= most)) {
        throw CLI::ValidationError(
            name, "give from 0.01 to " + std::to_string(most) + " seconds");
      }
      time = std::chrono::milliseconds(std::llround(seconds * 1000));
    };
    command.add_option_function<double>(name, take, help)
        ->type_name("SECONDS")
        ->needs(url);
  };
  add_time("--redis-timeout", options.timeout, 3600,
           "Limit for each wait on Redis (default 1)");
  add_time("--redis-lease", options.lease, 3600,
           "How long others wait for a replica that has died (default 5)");
  add_time("--redis-ttl", options.ttl, 1'000'000'000,
           "How long an unused entry stays (default 604800, a week)");
}

}  // namespace

void AddCacheFlags(CLI::App& command, CacheOptions& options) {
  command
      .add_option_function<std::string>(
          "--cache-dir",
          [&options](const std::string& text) { options.folder = text; },
          "The cache's folder (default: $KILN_CACHE_DIR, else kiln in "
          "$XDG_CACHE_HOME or ~/.cache)")
      ->type_name("DIR");
  AddSizeFlag(command, "--cache-size",
              "Limit for that folder (default: $KILN_CACHE_SIZE, else 5G)",
              options.disk_bytes);
}

void AddServerCacheFlags(CLI::App& command, CacheOptions& options) {
  AddSizeFlag(command, "--cache-memory",
              "Limit for the cache in memory (default 256M)",
              options.memory_bytes);
  command.add_flag("--no-cache", options.disabled,
                   "Compile every request afresh");
  AddRedisFlags(command, options.redis);
}

CLI::Option* AddSizeFlag(CLI::App& command, const std::string& name,
                         const std::string& help, uint64_t& bytes) {
  const auto parse = [name, &bytes](const std::string& text) {
    const absl::StatusOr<uint64_t> size = ParseBytes(name, text);
    if (!size.ok())
      throw CLI::ValidationError(std::string(size.status().message()));
    bytes = *size;
  };
  return command.add_option_function<std::string>(name, parse, help)
      ->type_name("SIZE");
}

}  // namespace kiln
