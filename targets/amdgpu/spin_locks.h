#ifndef KILN_TARGETS_AMDGPU_SPIN_LOCKS_H_
#define KILN_TARGETS_AMDGPU_SPIN_LOCKS_H_

namespace llvm {
class Module;
}

namespace kiln::amdgpu {

// A lane that has won a spin lock waits at the loop's end for the rest of its
// wave, and so never frees the lock for them. This makes it trap instead. Only
// the launch tells whether two lanes of a wave want one lock.
void TrapAtEndlessSpins(llvm::Module& module);

}  // namespace kiln::amdgpu

#endif  // KILN_TARGETS_AMDGPU_SPIN_LOCKS_H_
