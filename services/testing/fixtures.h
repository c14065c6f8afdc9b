// Requests and real workers for the services' tests.

#ifndef KILN_SERVICES_TESTING_FIXTURES_H_
#define KILN_SERVICES_TESTING_FIXTURES_H_

#include <sys/types.h>

#include <memory>
#include <string>
#include <vector>

#include "kiln/v1/compiler.pb.h"
#include "services/coordinator/coordinator.h"
#include "services/pool/pool.h"

namespace kiln {

inline constexpr char kInstalledWorker[] = "dist/lib/kiln/kiln-worker";

// One empty kernel called `name`, for gfx942.
v1::CompileRequest QuickRequest(const std::string& name = "probe");

// A module on which LLVM never finishes, for gfx942.
v1::CompileRequest EndlessRequest();

// Through its binary form, as from a client. Blocks.
absl::StatusOr<v1::CompileResponse> CompileOn(const Coordinator& coordinator,
                                              const v1::CompileRequest& request,
                                              const CallContext& context = {});

// Of the installed worker, unless the options name another. Aborts on failure.
std::unique_ptr<Pool> StartPool(PoolOptions options);

// This process's children, with those that are dead but not reaped.
std::vector<pid_t> WorkerIds();

// These wait for as long as it takes; the test's own time-out bounds them.
pid_t AwaitBusyWorker();
void AwaitReaped(pid_t worker);

}  // namespace kiln

#endif  // KILN_SERVICES_TESTING_FIXTURES_H_
