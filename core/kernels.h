// What the IR says about kernels.

#ifndef KILN_CORE_KERNELS_H_
#define KILN_CORE_KERNELS_H_

#include <vector>

#include "core/target.h"
#include "kiln/v1/kernel.pb.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringRef.h"

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace kiln {

bool IsKernel(const llvm::Function& function, const TargetTraits& target);

// The host may launch any kernel, so none is dropped for lack of uses, whatever
// its linkage, and each has the name that its symbol will have.
void KeepKernels(llvm::Module& module, const TargetTraits& target);

// Each kernel's name, its use of dynamic shared memory, and its parameters but
// for their offsets.
std::vector<v1::Kernel> DescribeKernels(const llvm::Module& module,
                                        const TargetTraits& target);

// The numbers in a string attribute such as "128,1,1"; none if it is absent or
// malformed.
std::vector<uint32_t> NumbersInAttribute(const llvm::Function& function,
                                         llvm::StringRef attribute);

struct CallTree {
  // The function itself, and all that it reaches by direct calls.
  llvm::SmallPtrSet<const llvm::Function*, 8> functions;
  // There is recursion, a dynamic allocation, or a call of something unknown.
  bool dynamic_stack = false;
};

CallTree WalkCalls(const llvm::Function& root);

}  // namespace kiln

#endif  // KILN_CORE_KERNELS_H_
