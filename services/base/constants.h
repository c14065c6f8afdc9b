// What the server, the client and the commands agree on.

#ifndef KILN_SERVICES_BASE_CONSTANTS_H_
#define KILN_SERVICES_BASE_CONSTANTS_H_

namespace kiln {

inline constexpr char kVersion[] = "0.2.0";

inline constexpr int kDefaultPort = 7447;

inline constexpr int kMaxRequestBytes = 256 << 20;

// How often a client with a call in flight may check that the server is there.
inline constexpr int kKeepaliveMilliseconds = 2'000;

// The metadata in which a client names itself, for its fair share of the
// workers.
inline constexpr char kClientKey[] = "kiln-client";

// The StageTiming of the wait for a worker.
inline constexpr char kQueueStage[] = "queue";

// When there are several causes, the highest wins.
enum class ExitStatus {
  kDone = 0,
  kBadInput = 1,
  kBadUsage = 2,
  kServiceFailed = 3
};

}  // namespace kiln

#endif  // KILN_SERVICES_BASE_CONSTANTS_H_
