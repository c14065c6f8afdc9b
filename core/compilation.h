#ifndef KILN_CORE_COMPILATION_H_
#define KILN_CORE_COMPILATION_H_

#include <memory>
#include <string_view>

#include "core/stages.h"
#include "core/target_registry.h"
#include "kiln/v1/compiler.pb.h"

namespace kiln {

class Pipeline;

// One request compiled for one architecture. If a diagnostic lacks the position
// of its instruction, the pipeline runs once more to find it.
//
// LLVM may abort or never return, so this belongs in a process that can be
// killed, and which has one Compilation at a time.
class Compilation {
 public:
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
  const TargetRegistry& registry_;
  const v1::CompileRequest& request_;
  v1::CompileResult& result_;
  StageObserver observer_;
  v1::CompileResult located_;
  std::unique_ptr<Pipeline> pipeline_;
};

}  // namespace kiln

#endif  // KILN_CORE_COMPILATION_H_
