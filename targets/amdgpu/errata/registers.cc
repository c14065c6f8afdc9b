// registers-of-another-object: a kernel that calls into another object gets as
// many registers as the functions of its own use, and the linker changes
// nothing. So such a kernel takes all that LLVM gives a function by default,
// which is what a block of 1024 threads can have.

#include "targets/amdgpu/errata/registers.h"

#include <string>
#include <vector>

#include "core/diagnostics.h"
#include "core/kernels.h"
#include "core/text.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "targets/amdgpu/inspect/occupancy.h"

namespace kiln::amdgpu {
namespace {

// Any chip has these for a block of any size.
constexpr uint32_t kLeastRegisters = 64;
constexpr llvm::StringLiteral kLimit = "amdgpu-num-vgpr";
// It lets the accumulators' half of the file serve as vector registers.
constexpr llvm::StringLiteral kAccumulators = "amdgpu-agpr-alloc";

bool CallsUnknownCode(const llvm::Function* function) {
  return llvm::any_of(llvm::instructions(function), [](const auto& each) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&each);
    if (call == nullptr || call->isInlineAsm()) return false;
    const llvm::Function* callee = call->getCalledFunction();
    return callee == nullptr ||
           (!callee->isIntrinsic() && !callee->isStrongDefinitionForLinker());
  });
}

// Those that another object can call, whatever their own bounds would allow.
void LimitFunctions(llvm::Module& object) {
  llvm::SmallPtrSet<const llvm::Function*, 16> reached;
  for (const llvm::Function& function : object) {
    if (!function.hasKernelCallingConv() && !reached.contains(&function) &&
        (!function.hasLocalLinkage() || function.hasAddressTaken()))
      reached.insert_range(WalkCalls(function).functions);
  }
  for (llvm::Function& function : object) {
    if (function.isDeclaration() || !reached.contains(&function)) continue;
    const uint64_t own = function.getFnAttributeAsParsedInteger(kLimit);
    if (own == 0 || own > kLeastRegisters)
      function.addFnAttr(kLimit, std::to_string(kLeastRegisters));
    function.removeFnAttr(kAccumulators);
  }
}

// Where both kinds share a file, the kernel says where the accumulators start.
// A function may use its registers as either kind, so it takes twice as many.
void HalveBlock(llvm::Function& kernel, Diagnostics& diagnostics) {
  constexpr uint32_t kMostThreads = 512;
  constexpr llvm::StringLiteral kThreads = "amdgpu-flat-work-group-size";
  std::vector<uint32_t> bounds = NumbersInAttribute(kernel, kThreads);
  if (bounds.size() != 2) bounds = {1, 2 * kMostThreads};
  if (bounds[1] <= kMostThreads) return;
  const std::string reason = Format(
      "the kernel calls a function that another object may define, whose "
      "registers on this chip leave room for {0} threads in a block; give it "
      "that bound, or compile the function with --emit bitcode --relocatable "
      "and give that to --link",
      kMostThreads);
  if (bounds[0] > kMostThreads) {
    diagnostics.Error(codes::kUnsupportedOperation, reason, PlaceOf(kernel))
        .IgnoreError();
    return;
  }
  diagnostics.Warning(codes::kRegisterLimit, reason, PlaceOf(kernel));
  kernel.addFnAttr(kThreads, Format("{0},{1}", bounds[0], kMostThreads));
}

void Reserve(llvm::Function& kernel, const llvm::MCSubtargetInfo& chip) {
  const bool spans_units = !kernel.getFnAttribute("target-features")
                                .getValueAsString()
                                .contains("+cumode");
  const uint32_t last = RegistersOfLargestBlock(chip.getCPU(), spans_units)
                            .value_or(kLeastRegisters) -
                        1;
  std::string clobbers = Format("~{{v{0}},~{{vcc}", last);
  if (chip.checkFeatures("+mai-insts")) clobbers += Format(",~{{a{0}}", last);
  if (!chip.checkFeatures("+gfx10-insts")) clobbers += ",~{s101}";
  kernel.removeFnAttr(kLimit);
  kernel.removeFnAttr("amdgpu-num-sgpr");
  kernel.removeFnAttr("amdgpu-waves-per-eu");
  llvm::IRBuilder<> b(kernel.getContext());
  b.SetInsertPointPastAllocas(&kernel);
  b.CreateCall(llvm::InlineAsm::get(
      llvm::FunctionType::get(b.getVoidTy(), /*isVarArg=*/false), "", clobbers,
      /*hasSideEffects=*/true));
}

}  // namespace

void AgreeOnRegisters(llvm::Module& object, const llvm::MCSubtargetInfo& chip,
                      Diagnostics& diagnostics) {
  LimitFunctions(object);
  for (llvm::Function& kernel : object) {
    if (!kernel.hasKernelCallingConv()) continue;
    const CallTree calls = WalkCalls(kernel);
    if (llvm::none_of(calls.functions, CallsUnknownCode)) continue;
    Reserve(kernel, chip);
    if (!chip.checkFeatures("+gfx90a-insts,+mai-insts")) continue;
    HalveBlock(kernel, diagnostics);
    for (llvm::Function& function : object) {
      if (calls.functions.contains(&function))
        function.removeFnAttr(kAccumulators);
    }
  }
}

}  // namespace kiln::amdgpu
