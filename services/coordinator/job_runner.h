#ifndef KILN_SERVICES_COORDINATOR_JOB_RUNNER_H_
#define KILN_SERVICES_COORDINATOR_JOB_RUNNER_H_

#include <memory>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/cord.h"
#include "kiln/worker/v1/worker.pb.h"
#include "services/async/task.h"
#include "services/base/call_context.h"

namespace kiln {

// One job, as a runner takes it.
struct Work {
  worker::v1::Order order;
  // Order.modules, in binary form. Copies share their bytes.
  absl::Cord modules;
  // Whose cache gets the result. Jobs of different owners share no worker.
  std::string owner;
  // Whether an earlier job has left something that waits for this one.
  bool continues_request = false;
};

// The pool of workers is one.
//
// Thread-safe. Tasks end with the context's error once it has one.
class JobRunner {
 public:
  virtual ~JobRunner() = default;

  // Whatever befalls the job, be it bad input or a crash, is an answer: the
  // job's own result, or a failure. An error means that it could not be run.
  virtual Task<absl::StatusOr<worker::v1::Answer>> Run(
      const Work& work, const CallContext& context) = 0;

  // Calls `job`, which may block, in place of a job on a worker.
  virtual Task<absl::Status> TakeTurn(
      const CallContext& context, absl::FunctionRef<absl::Status()> job) = 0;

  // The targets and the toolchain, which never change. Does not wait once any
  // call of Run has returned a result.
  virtual Task<absl::StatusOr<std::shared_ptr<const worker::v1::Offer>>>
  Targets(const CallContext& context) = 0;

  // UNAVAILABLE once no job will ever run again.
  virtual absl::Status failure() const = 0;

  virtual v1::WorkerStatus Status() const = 0;

  // How many calls of Run make progress at once.
  virtual int parallelism() const = 0;
};

// A result or a response that tells of `failure`.
template <typename Message>
Message Failed(const worker::v1::Failure& failure) {
  Message message;
  message.set_outcome(failure.outcome());
  *message.add_diagnostics() = failure.error();
  return message;
}

}  // namespace kiln

#endif  // KILN_SERVICES_COORDINATOR_JOB_RUNNER_H_
