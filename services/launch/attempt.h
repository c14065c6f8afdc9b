#ifndef KILN_SERVICES_LAUNCH_ATTEMPT_H_
#define KILN_SERVICES_LAUNCH_ATTEMPT_H_

#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "kiln/launch/v1/steps.pb.h"
#include "services/base/mutex.h"
#include "services/frontend/watch.h"
#include "services/launch/jobs.h"
#include "services/launch/plan.h"
#include "services/launch/roots.h"
#include "services/steps/scratch.h"

namespace kiln::launch {

// What the steps of one call are run with.
struct Workshop {
  const Scratch& folder;
  Watch& watch;
  Jobs& jobs;
  // For IdentifyTool. May be null.
  Store* memory;
};

// One run of some steps of a plan. Its files have stand-ins for
// the roots, and what runs with the caller gets the real paths.
class Attempt {
 public:
  // All three outlive this. `tools` has one for each job's kind and program.
  using Tools = std::map<std::pair<std::string, std::string>, Tool>;
  Attempt(const Workshop& workshop, const Plan& plan, const Tools& tools,
          Roots roots)
      : workshop_(workshop),
        plan_(plan),
        tools_(tools),
        roots_(std::move(roots)) {}

  // Takes a file that was made with the caller.
  void Add(const std::string& name, std::string content);

  // Of a file that has been added or made.
  const std::string& ContentOf(const std::string& name) const;
  const std::string& HashOf(const std::string& name) const;

  // Gives each step's messages. ABORTED if a step fails. `check` is told of
  // each output, and its error ends the run.
  absl::StatusOr<std::vector<EndedChild>> Run(
      const std::vector<Step>& steps, const CallContext& context,
      absl::FunctionRef<absl::Status(const std::string&)> check);

 private:
  struct File {
    std::string content;
    // Empty until it is needed.
    std::string hash;
    std::once_flag hashed;
  };

  File& FileOf(const std::string& name) const;
  absl::StatusOr<EndedChild> RunStep(const Step& step,
                                     const CallContext& context);
  // Nothing if the step has to run with the caller after all.
  absl::StatusOr<std::optional<EndedChild>> RunJob(const Step& step,
                                                   const Job& job,
                                                   const CallContext& context);
  absl::StatusOr<EndedChild> RunWithCaller(const Words& command,
                                           const Words& inputs,
                                           const Words& outputs,
                                           const CallContext& context);
  absl::Status Lay(const std::string& name);
  void Put(const std::string& name, std::string content, std::string hash);

  const Workshop& workshop_;
  const Plan& plan_;
  const Tools& tools_;
  const Roots roots_;

  mutable Mutex mutex_;
  // Each is set once, and stays where it is.
  mutable std::map<std::string, File> files_ ABSL_GUARDED_BY(mutex_);
  std::set<std::string> laid_ ABSL_GUARDED_BY(mutex_);
};

// Whether a file's paths are only in line markers, or in a rule for Make.
bool IsText(const std::string& name);

// The job's step, whose inputs have hashes of zeros.
v1::Step OutlineOf(const Step& step, const Job& job, const Roots& roots);

}  // namespace kiln::launch

#endif  // KILN_SERVICES_LAUNCH_ATTEMPT_H_
