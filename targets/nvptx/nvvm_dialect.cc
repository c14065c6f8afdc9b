#include "targets/nvptx/nvvm_dialect.h"

#include <utility>

#include "core/rewriting.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "targets/nvptx/nvvm_matrix.h"

namespace kiln::nvptx {
namespace {

using llvm::Type;
using llvm::Value;
namespace id = llvm::Intrinsic;

// A name stands for several of LLVM's intrinsics, and an operand chooses.
struct Choice {
  llvm::StringLiteral name;
  // The value of that operand; -1 if there is only one intrinsic.
  int mode;
  llvm::Intrinsic::ID intrinsic;
};

constexpr Choice kChoices[] = {
    {"shfl.sync.i32", 0, id::nvvm_shfl_sync_idx_i32p},
    {"shfl.sync.i32", 1, id::nvvm_shfl_sync_up_i32p},
    {"shfl.sync.i32", 2, id::nvvm_shfl_sync_down_i32p},
    {"shfl.sync.i32", 3, id::nvvm_shfl_sync_bfly_i32p},
    {"vote.sync", 0, id::nvvm_vote_all_sync},
    {"vote.sync", 1, id::nvvm_vote_any_sync},
    {"vote.sync", 2, id::nvvm_vote_uni_sync},
    {"vote.sync", 3, id::nvvm_vote_ballot_sync},
    {"match.all.sync.i32", -1, id::nvvm_match_all_sync_i32p},
    {"match.all.sync.i64", -1, id::nvvm_match_all_sync_i64p},
    {"membar", 0, id::nvvm_membar_gl},
    {"membar", 1, id::nvvm_membar_cta},
    {"membar", 2, id::nvvm_membar_sys},
    {"membar", 4, id::nvvm_fence_sc_cluster},
    {"cluster.barrier", 0x00, id::nvvm_barrier_cluster_arrive},
    {"cluster.barrier", 0x01, id::nvvm_barrier_cluster_wait},
    {"cluster.barrier", 0x10, id::nvvm_barrier_cluster_arrive_relaxed},
};

// It follows the mask, if there is one.
unsigned ModeOperand(const llvm::CallInst& call) {
  return call.arg_size() > 1 ? 1 : 0;
}

// Null if the call's types do not fit.
Value* Emit(llvm::IRBuilder<>& b, const llvm::CallInst& call,
            const Choice& choice) {
  llvm::SmallVector<Value*> arguments(call.args());
  if (choice.mode >= 0) arguments.erase(&arguments[ModeOperand(call)]);
  llvm::FunctionType* type = id::getType(b.getContext(), choice.intrinsic);
  Type* pair = llvm::StructType::get(b.getInt32Ty(), b.getInt1Ty());
  Type* result = type->getReturnType();
  if (call.getType() != (result->isVoidTy() ? result : pair) ||
      !llvm::equal(type->params(),
                   llvm::map_range(arguments, std::mem_fn(&Value::getType))))
    return nullptr;
  Value* value = b.CreateIntrinsic(choice.intrinsic, arguments);
  if (result == call.getType()) return value;
  return b.CreateInsertValue(llvm::Constant::getNullValue(pair), value,
                             result->isIntegerTy(1) ? 1 : 0);
}

// The mode may be constant only once the call's function is inlined, so there
// is a case for each.
void Choose(llvm::CallInst& call, llvm::ArrayRef<Choice> choices) {
  if (call.arg_empty()) return;
  Value* mode = call.getArgOperand(ModeOperand(call));
  llvm::IRBuilder<> b(&call);
  const auto* known = llvm::dyn_cast<llvm::ConstantInt>(mode);
  for (const Choice& choice : choices) {
    if (choice.mode >= 0 &&
        (known == nullptr || !known->equalsInt(choice.mode)))
      continue;
    if (Value* value = Emit(b, call, choice)) Replace(call, value);
    return;
  }
  if (known != nullptr || mode->getType() != b.getInt32Ty() ||
      call.getType()->isVoidTy())
    return;
  auto* probe =
      llvm::cast_or_null<llvm::Instruction>(Emit(b, call, choices[0]));
  if (probe == nullptr) return;

  // The first choice, which is emitted already, serves as the default.
  llvm::Instruction* start = probe->getOpcode() == llvm::Instruction::Call
                                 ? probe
                                 : probe->getPrevNode();
  llvm::BasicBlock* before = call.getParent();
  llvm::BasicBlock* first = before->splitBasicBlock(start);
  llvm::BasicBlock* after = first->splitBasicBlock(&call);
  before->getTerminator()->eraseFromParent();
  llvm::SwitchInst* branch =
      llvm::IRBuilder<>(before).CreateSwitch(mode, first);
  llvm::PHINode* result =
      llvm::IRBuilder<>(&call).CreatePHI(call.getType(), choices.size());
  result->addIncoming(probe, first);
  for (const Choice& choice : choices.drop_front()) {
    b.SetInsertPoint(llvm::BasicBlock::Create(b.getContext(), "",
                                              before->getParent(), after));
    branch->addCase(b.getInt32(choice.mode), b.GetInsertBlock());
    result->addIncoming(Emit(b, call, choice), b.GetInsertBlock());
    b.CreateBr(after);
  }
  Replace(call, result);
}

void Update(llvm::CallInst& call, llvm::StringRef name) {
  Type* type = call.getType();
  const bool adds = name.starts_with("add.f");
  if (call.arg_size() != 2 ||
      !call.getArgOperand(0)->getType()->isPointerTy() ||
      call.getArgOperand(1)->getType() != type ||
      !(adds ? type->isFloatingPointTy()
             : type->isIntegerTy(32) &&
                   (name.starts_with("inc.32") || name.starts_with("dec.32"))))
    return;
  Replace(call, llvm::IRBuilder<>(&call).CreateAtomicRMW(
                    adds                      ? llvm::AtomicRMWInst::FAdd
                    : name.starts_with("inc") ? llvm::AtomicRMWInst::UIncWrap
                                              : llvm::AtomicRMWInst::UDecWrap,
                    call.getArgOperand(0), call.getArgOperand(1), std::nullopt,
                    llvm::AtomicOrdering::Monotonic,
                    call.getContext().getOrInsertSyncScopeID("device")));
}

// Numba gives libdevice's functions of no result a pointer for Python's None.
void DropResult(llvm::Function& function) {
  llvm::Function* proper = llvm::Function::Create(
      llvm::FunctionType::get(Type::getVoidTy(function.getContext()),
                              function.getFunctionType()->params(),
                              /*isVarArg=*/false),
      function.getLinkage(), "", function.getParent());
  for (llvm::User* user : llvm::make_early_inc_range(function.users())) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(user);
    if (call == nullptr || call->getCalledFunction() != &function) continue;
    llvm::IRBuilder<>(call).CreateCall(proper,
                                       llvm::SmallVector<Value*>(call->args()));
    Replace(*call, llvm::Constant::getNullValue(call->getType()));
  }
  proper->takeName(&function);
  function.replaceAllUsesWith(proper);
  function.eraseFromParent();
}

}  // namespace

void TranslateNvvmIntrinsics(llvm::Module& module) {
  for (llvm::Function& function : llvm::make_early_inc_range(module)) {
    llvm::StringRef name = function.getName();
    if (!function.isDeclaration() ||
        function.getIntrinsicID() != id::not_intrinsic)
      continue;
    if (name.starts_with("__nv_") && name.contains("sincos") &&
        function.getReturnType()->isPointerTy()) {
      DropResult(function);
      continue;
    }
    const bool is_atomic = name.consume_front("kiln.nvvm.atomic.load.");
    if (!is_atomic && !name.consume_front("llvm.nvvm.")) continue;
    const auto is_other = [&](const Choice& each) { return each.name != name; };
    const auto choices =
        llvm::ArrayRef(kChoices).drop_while(is_other).take_until(is_other);
    for (llvm::User* user : llvm::make_early_inc_range(function.users())) {
      auto* call = llvm::dyn_cast<llvm::CallInst>(user);
      if (call == nullptr || call->getCalledOperand() != &function) continue;
      if (is_atomic) Update(*call, name);
      if (!choices.empty()) Choose(*call, choices);
      if (name.starts_with("hmma."))
        TranslateMatrixCall(*call, name.split('.').second);
    }
    if (function.use_empty()) function.eraseFromParent();
  }
}

}  // namespace kiln::nvptx
