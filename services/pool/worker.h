#ifndef KILN_SERVICES_POOL_WORKER_H_
#define KILN_SERVICES_POOL_WORKER_H_

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "kiln/v1/compiler.pb.h"
#include "kiln/worker/v1/worker.pb.h"
#include "services/base/call_context.h"
#include "services/coordinator/job_runner.h"
#include "services/pool/installation.h"
#include "services/pool/pool_options.h"
#include "services/pool/process.h"

namespace kiln {

// The pool's end of the conversation with one worker. It turns a crash or a
// passed limit into a result. Destroying it kills the process.
//
// Not thread-safe.
class Worker {
 public:
  // `options` must outlive the worker. `installation` is from before its start.
  Worker(std::unique_ptr<Process> process, const PoolOptions& options,
         std::shared_ptr<const Installation> installation)
      : process_(std::move(process)),
        options_(options),
        installation_(std::move(installation)) {}

  // Waits for the worker's Hello, unless it has come. UNAVAILABLE if the worker
  // cannot serve.
  absl::Status AwaitHello(const CallContext& context);

  // As JobRunner::Run, once the Hello has come.
  absl::StatusOr<worker::v1::Answer> Run(const Work& work,
                                         const CallContext& context);

  // What the Hello said. Null until it has come.
  const std::shared_ptr<const worker::v1::Offer>& offer() const {
    return offer_;
  }

  // From the Hello too.
  const std::vector<std::string>& missing_sandbox() const {
    return missing_sandbox_;
  }

  const std::shared_ptr<const Installation>& installation() const {
    return installation_;
  }

  // That of the work which it has been given. Nothing before the first.
  const std::optional<std::string>& owner() const { return owner_; }

  // Whether it may be given another job.
  bool reusable() const { return reusable_; }

  // Whether the last call found it dead before it had begun the job, which is
  // then not to blame.
  bool died_idle() const { return died_idle_; }

  // Whether the last job ended with a signal that no fault of its own sends.
  bool was_killed_by_others() const { return was_killed_by_others_; }

 private:
  // These two end the process after a Connection's `failure`, and explain it.
  absl::Status FailStart(const absl::Status& failure);
  absl::StatusOr<worker::v1::Failure> FailJob(const absl::Status& failure);

  const std::unique_ptr<Process> process_;
  const PoolOptions& options_;
  const std::shared_ptr<const Installation> installation_;
  std::optional<std::string> owner_;
  std::shared_ptr<const worker::v1::Offer> offer_;
  std::vector<std::string> missing_sandbox_;
  bool reusable_ = true;
  bool died_idle_ = false;
  bool was_killed_by_others_ = false;
};

}  // namespace kiln

#endif  // KILN_SERVICES_POOL_WORKER_H_
