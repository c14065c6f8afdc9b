// The erratum of the registers that functions of different objects use.

#ifndef KILN_TARGETS_AMDGPU_ERRATA_REGISTERS_H_
#define KILN_TARGETS_AMDGPU_ERRATA_REGISTERS_H_

namespace llvm {
class MCSubtargetInfo;
class Module;
}  // namespace llvm

namespace kiln {
class Diagnostics;
}

namespace kiln::amdgpu {

void AgreeOnRegisters(llvm::Module& object, const llvm::MCSubtargetInfo& chip,
                      Diagnostics& diagnostics);

}  // namespace kiln::amdgpu

#endif  // KILN_TARGETS_AMDGPU_ERRATA_REGISTERS_H_
