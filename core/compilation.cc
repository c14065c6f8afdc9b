#include "core/compilation.h"

#include <algorithm>
#include <set>
#include <string>
#include <utility>

#include "core/pipeline.h"

namespace kiln {
namespace {

// Of each code that both have, takes the `located` diagnostics. There may be
// more of them, since only their positions tell some apart.
void TakePositions(const v1::CompileResult& located,
                   v1::CompileResult& result) {
  google::protobuf::RepeatedPtrField<v1::Diagnostic> merged;
  std::set<std::pair<std::string, v1::Severity>> replaced;
  for (const v1::Diagnostic& original : result.diagnostics()) {
    const std::pair kind(original.code(), original.severity());
    if (replaced.contains(kind)) continue;
    for (const v1::Diagnostic& better : located.diagnostics()) {
      if (std::pair(better.code(), better.severity()) != kind) continue;
      *merged.Add() = better;
      replaced.insert(kind);
    }
    if (!replaced.contains(kind)) *merged.Add() = original;
  }
  *result.mutable_diagnostics() = std::move(merged);
}

}  // namespace

Compilation::Compilation(const TargetRegistry& registry,
                         const v1::CompileRequest& request,
                         v1::CompileResult& result, StageObserver observer)
    : registry_(registry),
      request_(request),
      result_(result),
      observer_(std::move(observer)) {}

Compilation::~Compilation() = default;

void Compilation::Run(std::string_view architecture) {
  pipeline_ =
      std::make_unique<Pipeline>(registry_, request_, result_, observer_);
  pipeline_->Run(architecture, Pipeline::Purpose::kCompile);
  if (!pipeline_->lacks_positions()) return;

  // First, since a backend holds LLVM's options.
  pipeline_.reset();
  pipeline_ =
      std::make_unique<Pipeline>(registry_, request_, located_, observer_);
  // A warning is not worth a second compile.
  pipeline_->Run(architecture, result_.outcome() == v1::OUTCOME_SUCCEEDED
                                   ? Pipeline::Purpose::kLocateInInput
                                   : Pipeline::Purpose::kLocateAnywhere);
  TakePositions(located_, result_);
}

void Compilation::Abandon(std::string_view reason, std::string_view function) {
  pipeline_->Abandon(reason, function);
}

}  // namespace kiln
