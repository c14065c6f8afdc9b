#include "tests/cpu/lowering.h"

#include "core/text.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Module.h"
#include "tests/cpu/abi.h"

namespace kiln::cpu {
namespace {

using llvm::Value;

static_assert(v1::OP_GRID_SIZE - v1::OP_THREAD_ID ==
              static_cast<int>(GridRegister::kGridSize));

Value* CallRuntime(Builder& b, llvm::StringRef name, llvm::Type* result,
                   llvm::ArrayRef<Value*> arguments = {}) {
  auto* type = llvm::FunctionType::get(
      result, llvm::map_to_vector(arguments, std::mem_fn(&Value::getType)),
      /*isVarArg=*/false);
  llvm::CallInst* call = b.CreateCall(
      b.GetInsertBlock()->getModule()->getOrInsertFunction(name, type),
      arguments);
  call->setConvergent();
  return call;
}

class CpuLowering final : public Lowering {
 public:
  // To x86, address spaces below 256 are all the same memory.
  explicit CpuLowering(unsigned wave_size)
      : traits_{
            .global_space = 1,
            .shared_space = kSharedSpace,
            .constant_space = 4,
            .private_space = 5,
            .wave_size = wave_size,
            .casts_keep_null = false,
            .parameter_space = 0,
            .parameter_attribute = llvm::Attribute::ByVal,
        } {}

  const LoweringTraits& traits() const override { return traits_; }

  std::optional<bool> HasFeature(std::string_view) const override {
    return std::nullopt;
  }

  void AnnotateFunction(llvm::Function& function,
                        const v1::Function&) const override {
    // A module's `exp` or `free` is not the C library's.
    function.addFnAttr("no-builtins");
    // So that a large frame cannot step over the guard below its stack.
    function.addFnAttr("probe-stack", "inline-asm");
  }

  Value* ReadGrid(Builder& b, v1::Op op, unsigned axis) const override {
    return CallRuntime(b, "KilnReadGrid", b.getInt32Ty(),
                       {b.getInt32(op - v1::OP_THREAD_ID), b.getInt32(axis)});
  }

  Value* LaneId(Builder& b) const override {
    return CallRuntime(b, "KilnLaneId", b.getInt32Ty());
  }

  Value* Clock(Builder& b) const override {
    return b.CreateIntrinsic(llvm::Intrinsic::readcyclecounter, {});
  }

  llvm::SyncScope::ID SyncScope(llvm::LLVMContext&, v1::Scope) const override {
    return llvm::SyncScope::System;
  }

  void Barrier(Builder& b) const override {
    CallRuntime(b, "KilnBarrier", b.getVoidTy());
  }

  void WaveBarrier(Builder& b, Value* mask) const override {
    Ballot(b, b.getTrue(), mask);
  }

  Value* Ballot(Builder& b, Value* predicate, Value* mask) const override {
    return CallRuntime(b, "KilnBallot", b.getInt64Ty(),
                       {b.CreateZExt(predicate, b.getInt32Ty()), mask});
  }

  Value* Shuffle(Builder& b, Value* value, Value* lane,
                 Value* mask) const override {
    return CallRuntime(b, "KilnShuffle", b.getInt32Ty(), {value, lane, mask});
  }

  std::string MathFunction(std::string_view name,
                           llvm::Type* type) const override {
    return Format("KilnMath_{0}_f{1}", name, type->getScalarSizeInBits());
  }

  void Print(Builder& b, std::string_view format,
             llvm::ArrayRef<Value*> arguments) const override {
    llvm::SmallVector<Value*> all = {b.CreateGlobalString(format)};
    llvm::append_range(all, arguments);
    auto* type =
        llvm::FunctionType::get(b.getVoidTy(), b.getPtrTy(), /*isVarArg=*/true);
    b.CreateCall(
        b.GetInsertBlock()->getModule()->getOrInsertFunction("KilnPrint", type),
        all);
  }

 private:
  LoweringTraits traits_;
};

}  // namespace

std::unique_ptr<Lowering> CreateLowering(unsigned wave_size) {
  return std::make_unique<CpuLowering>(wave_size);
}

}  // namespace kiln::cpu
