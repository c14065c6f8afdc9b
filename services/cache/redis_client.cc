#include "services/cache/redis_client.h"

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "core/status_macros.h"
#include "services/base/text.h"

namespace kiln {
namespace {

using Reply = RedisClient::Reply;

constexpr int kMostConnections = 16;
constexpr std::chrono::milliseconds kShortestPause(250);
constexpr std::chrono::seconds kLongestPause(4);

// Rather than with one command: a full Redis still gives hits.
bool IsTroubleWithServer(const absl::Status& status) {
  return !status.ok() && !absl::IsFailedPrecondition(status);
}

}  // namespace

absl::StatusOr<std::shared_ptr<RedisClient>> RedisClient::Create(
    const RedisOptions& options) {
  KILN_ASSIGN_OR_RETURN(RedisAddress address, RedisAddress::From(options));
  RedisConnection::Tls tls;
  if (address.uses_tls) {
    KILN_ASSIGN_OR_RETURN(tls, RedisConnection::MakeTls(address.authorities));
  }
  auto redis = std::make_shared<RedisClient>(options, std::move(address),
                                             std::move(tls));
  std::optional<RedisConnection> connection;
  const absl::Status status = redis->RunOn(connection, {"PING"}).status();
  if (absl::IsInvalidArgument(status)) {
    return absl::InvalidArgumentError(
        absl::StrCat("cannot use ", redis->location(), ": ", status.message()));
  }
  MutexLock lock(redis->mutex_);
  redis->Conclude(status, std::move(connection), /*is_probe=*/false);
  return redis;
}

Reply RedisClient::Run(Command command) {
  Reply reply = RunInTurn(command);
  if (!reply.ok()) ++errors_;
  return reply;
}

Reply RedisClient::RunInTurn(Command command) {
  MutexLock lock(mutex_);
  const auto has_turn = [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return IsDown() || busy_ < kMostConnections;
  };
  if (!changed_.wait_for(mutex_, options_.timeout, has_turn))
    return absl::DeadlineExceededError("no connection became free in time");
  const bool is_probe = IsDown();
  if (is_probe) {
    if (Clock::now() < next_probe_)
      return absl::UnavailableError("it has failed a moment ago");
    next_probe_ = Clock::time_point::max();
  }
  std::optional<RedisConnection> connection;
  if (!idle_.empty()) {
    connection = std::move(idle_.back());
    idle_.pop_back();
  }
  ++busy_;
  lock.Unlock();

  Reply reply = RunOn(connection, command);

  lock.Lock();
  --busy_;
  Conclude(reply.status(), std::move(connection), is_probe);
  return reply;
}

void RedisClient::Conclude(const absl::Status& status,
                           std::optional<RedisConnection> connection,
                           bool is_probe) {
  const auto say = [](const auto&... words) {
    std::fprintf(stderr, "kilnd: %s\n",
                 Printable(absl::StrCat(words...)).c_str());
  };
  if (!IsTroubleWithServer(status)) {
    if (is_probe) {
      pause_ = Clock::duration::zero();
      say(location(), " works again");
    }
    if (connection) idle_.push_back(*std::move(connection));
    changed_.notify_one();
  } else if (is_probe || !IsDown()) {
    if (!is_probe) {
      say("warning: cannot use ", location(), ": ", status.message(),
          "; serving without it until it works");
    }
    pause_ =
        std::clamp<Clock::duration>(2 * pause_, kShortestPause, kLongestPause);
    next_probe_ = Clock::now() + pause_;
    idle_.clear();
    changed_.notify_all();
  }
}

Reply RedisClient::RunOn(std::optional<RedisConnection>& connection,
                         Command command) const {
  const auto run = [&](RedisConnection redis) -> Reply {
    absl::StatusOr<RedisConnection::Words> words = redis.Run(command);
    connection.reset();
    if (!IsTroubleWithServer(words.status())) connection = std::move(redis);
    KILN_RETURN_IF_ERROR(words.status());
    if (words->empty()) return std::nullopt;
    return std::move(words->front());
  };
  if (connection) {
    Reply reply = run(*std::move(connection));
    // Redis may have closed it while it was idle, or have become a replica.
    if (!absl::IsUnavailable(reply.status())) return reply;
  }
  // The password may have been changed. A pipe gives it only once.
  std::error_code ignored;
  const RedisAddress address =
      std::filesystem::is_regular_file(options_.password_file, ignored)
          ? RedisAddress::From(options_).value_or(address_)
          : address_;
  KILN_ASSIGN_OR_RETURN(RedisConnection fresh,
                        RedisConnection::Open(address, tls_, options_.timeout));
  return run(std::move(fresh));
}

}  // namespace kiln
