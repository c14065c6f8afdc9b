#include "targets/amdgpu/checks.h"

#include <algorithm>
#include <string>

#include "core/text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/AMDGPUAddrSpace.h"
#include "targets/amdgpu/builtins/forms.h"

namespace kiln::amdgpu {
namespace {

std::string WhyTooWide(const llvm::Instruction& atomic,
                       const llvm::MCSubtargetInfo& chip) {
  if (llvm::isa<llvm::FenceInst>(atomic)) return "";
  const uint64_t bits =
      atomic.getDataLayout().getTypeStoreSizeInBits(atomic.getAccessType());
  if (bits <= 64) return "";
  return Format(
      "an atomic access of {0} bits is not available on {1}; the widest has 64",
      bits, chip.getCPU());
}

std::string WhyScopeIsUnknown(const llvm::Instruction& atomic,
                              const llvm::MCSubtargetInfo& chip) {
  constexpr llvm::StringLiteral kScopes[] = {"singlethread", "wavefront",
                                             "workgroup", "cluster", "agent"};
  const llvm::StringRef name =
      atomic.getContext()
          .getSyncScopeName(llvm::getAtomicSyncScopeID(&atomic).value_or(
              llvm::SyncScope::System))
          .value_or("");
  llvm::StringRef scope = name;
  scope.consume_back("-one-as");
  if (name.empty() || name == "one-as" || llvm::is_contained(kScopes, scope)) {
    return "";
  }
  return Format(
      "the scope '{0}' is not available on {1}; use one of {2}, or none for "
      "the whole system",
      name, chip.getCPU(), llvm::join(llvm::ArrayRef(kScopes), ", "));
}

}  // namespace

Limits LimitsOf(const llvm::MCSubtargetInfo& chip) {
  // LLVM has it as a feature, such as "addressablelocalmemorysize65536".
  Limits limits;
  for (const llvm::SubtargetFeatureKV& feature :
       chip.getEnabledProcessorFeatures()) {
    llvm::StringRef name = feature.Key;
    if (name.consume_front("addressablelocalmemorysize")) {
      name.getAsInteger(10, limits.static_shared_bytes);
    }
  }
  return limits;
}

bool CanCast(unsigned from, unsigned to) {
  namespace space = llvm::AMDGPUAS;
  const auto is_segment = [](unsigned number) {
    return number == space::LOCAL_ADDRESS || number == space::PRIVATE_ADDRESS;
  };
  if (std::max(from, to) > space::MAX_AMDGPU_ADDRESS) return false;
  // The other spaces are views of global memory.
  return from == space::FLAT_ADDRESS || to == space::FLAT_ADDRESS ||
         (!is_segment(from) && !is_segment(to));
}

void CheckInstruction(const llvm::Instruction& instruction,
                      const llvm::MCSubtargetInfo& chip,
                      Diagnostics& diagnostics) {
  const auto report = [&](DiagnosticCode code, const std::string& message) {
    if (message.empty()) return;
    diagnostics.Error(code, message, PlaceOf(instruction)).IgnoreError();
  };
  if (const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction)) {
    report(codes::kUnavailableIntrinsic, WhyFormIsMissing(*call, chip));
  } else if (instruction.isAtomic()) {
    report(codes::kUnsupportedAtomic, WhyTooWide(instruction, chip));
    report(codes::kUnsupportedAtomic, WhyScopeIsUnknown(instruction, chip));
  }
}

}  // namespace kiln::amdgpu
