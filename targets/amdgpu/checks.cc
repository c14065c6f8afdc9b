#include "targets/amdgpu/checks.h"

#include "core/text.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

namespace kiln::amdgpu {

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
  // The other spaces are views of global memory.
  return from == space::FLAT_ADDRESS || to == space::FLAT_ADDRESS ||
         (!is_segment(from) && !is_segment(to));
}

void CheckInstruction(const llvm::Instruction& instruction,
                      const llvm::MCSubtargetInfo& chip,
                      Diagnostics& diagnostics) {
  if (!instruction.isAtomic() || llvm::isa<llvm::FenceInst>(instruction))
    return;
  const uint64_t bits = instruction.getDataLayout().getTypeStoreSizeInBits(
      instruction.getAccessType());
  if (bits <= 64) return;
  diagnostics
      .Error(codes::kUnsupportedAtomic,
             Format("an atomic access of {0} bits is not available on {1}; the "
                    "widest has 64",
                    bits, chip.getCPU()),
             PlaceOf(instruction))
      .IgnoreError();
}

}  // namespace kiln::amdgpu
