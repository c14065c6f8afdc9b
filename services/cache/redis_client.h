#ifndef KILN_SERVICES_CACHE_REDIS_CLIENT_H_
#define KILN_SERVICES_CACHE_REDIS_CLIENT_H_

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "services/base/mutex.h"
#include "services/cache/redis_connection.h"
#include "services/cache/redis_options.h"

namespace kiln {

// Sends commands to one Redis or Valkey, on a few connections that it keeps.
//
// After a failure to connect, log in or get an answer, every command fails at
// once for a while. Then one is let through, to see whether Redis is back.
// Losing it and regaining it each print a line to standard error.
//
// Thread-safe.
class RedisClient {
 public:
  using Command = RedisConnection::Command;
  // A string, a number in decimal, or nil.
  using Reply = absl::StatusOr<std::optional<std::string>>;

  // INVALID_ARGUMENT for bad options, and for a server of a kind that will not
  // do. One that does not answer is no error.
  static absl::StatusOr<std::shared_ptr<RedisClient>> Create(
      const RedisOptions& options);

  RedisClient(RedisOptions options, RedisAddress address,
              RedisConnection::Tls tls)
      : options_(std::move(options)),
        address_(std::move(address)),
        tls_(std::move(tls)) {}

  // `command` may arrive twice, and must not be answered with an array. If
  // Redis refuses it, the status is FAILED_PRECONDITION. No status holds the
  // password.
  Reply Run(Command command);

  std::string location() const { return address_.ToString(); }

  // How many commands have failed.
  uint64_t errors() const { return errors_; }

 private:
  using Clock = std::chrono::steady_clock;

  Reply RunInTurn(Command command) ABSL_LOCKS_EXCLUDED(mutex_);
  bool IsDown() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return pause_ != Clock::duration::zero();
  }
  // Leaves `connection` empty unless it can be used again.
  Reply RunOn(std::optional<RedisConnection>& connection,
              Command command) const;
  // Keeps the connection, or begins or lengthens the pause.
  void Conclude(const absl::Status& status,
                std::optional<RedisConnection> connection, bool is_probe)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const RedisOptions options_;
  const RedisAddress address_;
  const RedisConnection::Tls tls_;
  std::atomic<uint64_t> errors_ = 0;

  Mutex mutex_;
  std::condition_variable_any changed_;
  std::vector<RedisConnection> idle_ ABSL_GUARDED_BY(mutex_);
  int busy_ ABSL_GUARDED_BY(mutex_) = 0;
  // Zero while Redis works.
  Clock::duration pause_ ABSL_GUARDED_BY(mutex_) = Clock::duration::zero();
  Clock::time_point next_probe_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace kiln

#endif  // KILN_SERVICES_CACHE_REDIS_CLIENT_H_
