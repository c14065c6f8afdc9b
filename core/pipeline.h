#ifndef KILN_CORE_PIPELINE_H_
#define KILN_CORE_PIPELINE_H_

#include <functional>
#include <memory>
#include <string_view>

#include "core/target_registry.h"
#include "kiln/v1/compiler.pb.h"

namespace kiln {

// One request compiled for one architecture.
//
// LLVM may abort or never return, so this belongs in a process that can be
// killed, and which has one Compilation at a time.
class Compilation {
 public:
  // Told of each stage as it starts. The name is a literal.
  using StageObserver = std::function<void(std::string_view stage)>;

  // All that is passed by reference must outlive this.
  Compilation(const TargetRegistry& registry, const v1::CompileRequest& request,
              v1::CompileResult& result, StageObserver observer = nullptr);

  // Freeing LLVM's data takes time, so send the result first.
  ~Compilation();

  // Fills in the result. Call it once.
  void Run(std::string_view architecture);

  // Completes the result from LLVM's fatal error handler, while Run is on the
  // stack. The process must exit afterwards.
  void Abandon(std::string_view reason, std::string_view function);

 private:
  class Pipeline;
  std::unique_ptr<Pipeline> pipeline_;
};

}  // namespace kiln

#endif  // KILN_CORE_PIPELINE_H_
