#ifndef KILN_CORE_DRIVER_EXECUTION_H_
#define KILN_CORE_DRIVER_EXECUTION_H_

#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "absl/status/status.h"
#include "core/driver/input_registry.h"
#include "core/driver/job_context.h"
#include "core/driver/load.h"
#include "core/driver/positions.h"
#include "core/driver/stages.h"
#include "kiln/worker/v1/worker.pb.h"

namespace kiln {

class Pipeline;

// Carries out one order.
//
// LLVM may abort or never return, so this belongs in a process that can be
// killed, and which has one Execution at a time.
class Execution {
 public:
  // All that is passed by reference must outlive this.
  Execution(const Toolchain& toolchain, const worker::v1::Order& order,
            worker::v1::Answer& answer, StageObserver observer);

  // Freeing LLVM's data takes time, so send the answer first.
  ~Execution();

  // Fills in the answer. Call it once.
  void Run();

  // Completes the answer from LLVM's fatal error handler, while Run is on the
  // stack. The process must exit afterwards. False if there is no answer.
  bool Abandon(std::string_view reason, std::string_view function);

 private:
  using Steps = std::function<absl::Status()>;

  void Compile(const worker::v1::CompileJob& job,
               worker::v1::ResultOrPlan& answer);
  void CompileParts(const worker::v1::PartsJob& job,
                    worker::v1::CompiledParts& answer);
  void Explain(const worker::v1::CompileJob& job, v1::CompileResult& result);

  // Each makes `result` with a new context. In the first, places are in files_.
  void AttemptWithFiles(const worker::v1::Goal& goal, v1::CompileResult& result,
                        const Steps& steps);
  void Attempt(const worker::v1::Goal& goal, v1::CompileResult& result,
               std::function<void(Place&)> complete, const Steps& steps);

  // With `plan`, it may leave the later stages to the jobs of its parts.
  absl::Status CompileFiles(worker::v1::Plan* plan);
  void StartLocating();

  const Toolchain& toolchain_;
  const worker::v1::Order& order_;
  worker::v1::Answer& answer_;
  const StageObserver observer_;

  RecognizedFiles files_;
  v1::CompileResult located_;
  // Of the latest attempt.
  std::optional<SymbolPositions> positions_;
  std::optional<JobContext> context_;
  std::unique_ptr<Pipeline> pipeline_;
};

}  // namespace kiln

#endif  // KILN_CORE_DRIVER_EXECUTION_H_
