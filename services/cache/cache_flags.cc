#include "services/cache/cache_flags.h"

#include <chrono>
#include <cmath>
#include <cstdlib>

#include "CLI/App.hpp"
#include "CLI/Config.hpp"
#include "CLI/Formatter.hpp"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"

namespace kiln {
namespace {

// `source` is the flag or variable that `text` came from.
uint64_t ParseSize(const std::string& source, const std::string& text) {
  const std::string upper = absl::AsciiStrToUpper(text);
  absl::string_view digits =
      absl::StripSuffix(absl::StripSuffix(upper, "B"), "I");
  const size_t unit = digits.empty()
                          ? std::string::npos
                          : absl::string_view("KMGT").find(digits.back());
  if (unit != std::string::npos) digits.remove_suffix(1);
  double number = -1;
  const bool is_number = absl::SimpleAtod(digits, &number);
  number = std::ldexp(number, 10 * static_cast<int>(unit + 1));
  if (!is_number || !(number >= 0 && number < 0x1p63)) {
    throw CLI::ValidationError(
        source, "'" + text + "' is not a size, such as 500M or 2G");
  }
  return static_cast<uint64_t>(number);
}

void AddRedisFlags(CLI::App& command, RedisOptions& options) {
  CLI::Option* const url =
      command
          .add_option("--redis", options.url,
                      "Share results and compiles through "
                      "redis[s]://[[USER]:PASSWORD@]HOST[:PORT][/DB]")
          ->type_name("URL");
  const auto add_file = [&](const char* name, std::string& path,
                            const char* help) {
    command.add_option(name, path, help)->type_name("FILE")->needs(url);
  };
  add_file("--redis-password-file", options.password_file,
           "Has the password on its first line");
  add_file("--redis-ca", options.ca_file,
           "Has signed Redis's certificate (default: the system's)");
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
           "For one command (default 1)");
  add_time("--redis-lease", options.lease, 3600,
           "For others to wait for a replica that has died (default 5)");
  add_time("--redis-ttl", options.ttl, 1'000'000'000,
           "For an unused entry to stay (default 604800, a week)");
}

}  // namespace

void AddCacheFlags(CLI::App& command, CacheOptions& options) {
  options.folder = DefaultCacheFolder();
  command
      .add_option_function<std::string>(
          "--cache-dir",
          [&options](const std::string& text) { options.folder = text; },
          "The cache's folder (default: $KILN_CACHE_DIR, else ~/.cache/kiln)")
      ->type_name("DIR");
  AddSizeFlag(command, "--cache-size",
              "Limit for that folder (default: $KILN_CACHE_SIZE, else 5G)",
              options.disk_bytes);
  // Not envname: every other subcommand would apply it too, over the flag.
  command.preparse_callback([&options](size_t /*arguments*/) {
    constexpr char kVariable[] = "KILN_CACHE_SIZE";
    const char* text = std::getenv(kVariable);
    if (text != nullptr && *text != '\0')
      options.disk_bytes = ParseSize(kVariable, text);
  });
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
    bytes = ParseSize(name, text);
  };
  return command.add_option_function<std::string>(name, parse, help)
      ->type_name("SIZE");
}

}  // namespace kiln
