#ifndef KILN_CORE_PIPELINE_H_
#define KILN_CORE_PIPELINE_H_

#include <memory>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/diagnostics.h"
#include "core/job.h"
#include "core/positions.h"
#include "core/stages.h"
#include "core/target_registry.h"
#include "kiln/v1/compiler.pb.h"
#include "llvm/IR/LLVMContext.h"

namespace kiln {

// One pass of a request through all stages, for one architecture.
class Pipeline {
 public:
  enum class Purpose {
    kCompile,
    // For diagnostics with positions, which would slow every compile: those of
    // reading alone, or those of all stages.
    kLocateInInput,
    kLocateAnywhere,
  };

  // All that is passed by reference must outlive this.
  Pipeline(const TargetRegistry& registry, const v1::CompileRequest& request,
           v1::CompileResult& result, StageObserver observer);
  ~Pipeline();

  // Fills in the result. Call it once.
  void Run(std::string_view architecture, Purpose purpose);

  // Completes the result after a fatal error in LLVM, while Run is on the
  // stack.
  void Abandon(std::string_view reason, std::string_view function);

  // Whether a diagnostic is about an instruction whose position was not known.
  bool lacks_positions() const { return diagnostics_.lacks_positions(); }

 private:
  absl::Status RunStages(Purpose purpose);
  absl::Status Start(std::string_view architecture, Purpose purpose);
  absl::Status Configure();
  absl::StatusOr<bool> LegalizeAndLink(bool optimized);
  absl::Status Check();
  void Finish(const absl::Status& status);

  const TargetTraits& traits() const { return architecture_.target->traits(); }

  const TargetRegistry& registry_;
  const v1::CompileRequest& request_;
  v1::CompileResult& result_;
  Stages stages_;
  SymbolPositions positions_;
  Diagnostics diagnostics_;

  TargetRegistry::Architecture architecture_;
  Job job_;
  llvm::LLVMContext context_;
  std::unique_ptr<llvm::Module> module_;
  std::unique_ptr<Backend> backend_;
  std::vector<v1::Kernel> kernels_;
};

}  // namespace kiln

#endif  // KILN_CORE_PIPELINE_H_
