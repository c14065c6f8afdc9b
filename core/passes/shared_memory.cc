#include "core/passes/shared_memory.h"

#include <algorithm>
#include <vector>

#include "core/kernels.h"
#include "core/lowering.h"
#include "core/passes/split/symbol_graph.h"
#include "core/status_macros.h"
#include "core/text.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

namespace kiln {
namespace {

using llvm::GlobalVariable;
using llvm::Value;
using Variables = llvm::SmallSetVector<GlobalVariable*, 4>;

// Makes the zero initializers undef, and returns the variables that had one.
Variables TakeZeros(llvm::Module& module, const TargetTraits& target) {
  Variables variables;
  for (GlobalVariable& variable : module.globals()) {
    if (variable.getAddressSpace() != target.shared_address_space ||
        !variable.hasInitializer() ||
        !variable.getInitializer()->isNullValue()) {
      continue;
    }
    llvm::Type* type = variable.getValueType();
    variable.setInitializer(llvm::UndefValue::get(type));
    variable.setConstant(false);
    if (!type->isEmptyTy()) variables.insert(&variable);
  }
  return variables;
}

// Finds the variables that code can come to use.
class Reach {
 public:
  Reach(llvm::Module& module, const Variables& variables)
      : graph_(module), variables_(variables) {
    llvm::SmallVector<llvm::GlobalValue*> kept;
    llvm::collectUsedGlobalVariables(module, kept, /*CompilerUsed=*/false);
    llvm::collectUsedGlobalVariables(module, kept, /*CompilerUsed=*/true);
    for (GlobalVariable* variable : variables) {
      if (!variable->hasLocalLinkage() || llvm::is_contained(kept, variable))
        named_.push_back(variable);
    }
  }

  const split::SymbolGraph& graph() const { return graph_; }

  Variables From(llvm::GlobalValue& root) const {
    Variables found;
    for (llvm::GlobalValue* symbol : graph_.Closure(&root)) {
      auto* variable = llvm::dyn_cast<GlobalVariable>(symbol);
      if (variables_.contains(variable)) found.insert(variable);
      if (const auto* function = llvm::dyn_cast<llvm::Function>(symbol))
        AddNamedInAssembly(*function, found);
    }
    return found;
  }

 private:
  void AddNamedInAssembly(const llvm::Function& function,
                          Variables& found) const {
    if (named_.empty()) return;
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (call == nullptr || !call->isInlineAsm()) continue;
      llvm::SmallVector<llvm::StringRef> words;
      llvm::SplitString(
          llvm::cast<llvm::InlineAsm>(call->getCalledOperand())->getAsmString(),
          words, " \t\n,;@+-[]()");
      for (GlobalVariable* variable : named_) {
        if (llvm::is_contained(words, variable->getName()))
          found.insert(variable);
      }
    }
  }

  const split::SymbolGraph graph_;
  const Variables& variables_;
  // Those whose symbols last, so that inline assembly can name them.
  std::vector<GlobalVariable*> named_;
};

// How a kernel that is not in the module comes to `symbol`; empty if none does.
std::string_view WayFromOutside(const llvm::GlobalValue& symbol,
                                const split::SymbolGraph& graph,
                                const TargetTraits& target, const Job& job) {
  const llvm::StringRef name = symbol.getName();
  if (name == "llvm.global_ctors" || name == "llvm.global_dtors")
    return "a global constructor or destructor";
  const auto* function = llvm::dyn_cast<llvm::Function>(&symbol);
  if (!job.options.relocatable() || name.starts_with("llvm.") ||
      (function != nullptr && IsKernel(*function, target)) ||
      (symbol.hasLocalLinkage() && !graph.IsAddressTaken(symbol))) {
    return "";
  }
  return "another object's kernel";
}

// Returns a new entry block, with the static allocas and no terminator.
llvm::BasicBlock* PrependBlock(llvm::Function& kernel) {
  llvm::BasicBlock& body = kernel.getEntryBlock();
  std::vector<llvm::AllocaInst*> slots;
  for (llvm::Instruction& instruction : body) {
    auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (slot != nullptr && slot->isStaticAlloca()) slots.push_back(slot);
  }
  auto* entry =
      llvm::BasicBlock::Create(kernel.getContext(), "", &kernel, &body);
  for (llvm::AllocaInst* slot : slots) slot->moveBefore(*entry, entry->end());
  return entry;
}

// Each of the block's `threads` stores to every `threads`th piece.
void StoreZeros(Builder& b, GlobalVariable& variable, Value* thread,
                Value* threads) {
  constexpr uint64_t kWidestStore = 16;
  const llvm::DataLayout& layout = variable.getDataLayout();
  const uint64_t bytes = layout.getTypeAllocSize(variable.getValueType());
  const llvm::Align piece =
      llvm::commonAlignment(variable.getPointerAlignment(layout),
                            llvm::MinAlign(bytes, kWidestStore));
  llvm::Type* type = b.getIntNTy(8 * piece.value());
  if (piece > 4)
    type = llvm::FixedVectorType::get(b.getInt32Ty(), piece.value() / 4);

  llvm::BasicBlock* before = b.GetInsertBlock();
  const auto add_block = [&, next = before->getNextNode()] {
    return llvm::BasicBlock::Create(b.getContext(), "", before->getParent(),
                                    next);
  };
  llvm::BasicBlock* test = add_block();
  llvm::BasicBlock* store = add_block();
  llvm::BasicBlock* after = add_block();
  b.CreateBr(test);

  b.SetInsertPoint(test);
  llvm::PHINode* index = b.CreatePHI(b.getInt32Ty(), 2);
  // A larger one is refused by the check of the limits.
  const uint32_t pieces = std::min<uint64_t>(bytes / piece.value(), INT32_MAX);
  b.CreateCondBr(b.CreateICmpULT(index, b.getInt32(pieces)), store, after);

  b.SetInsertPoint(store);
  b.CreateAlignedStore(llvm::Constant::getNullValue(type),
                       b.CreateInBoundsGEP(type, &variable, index), piece);
  index->addIncoming(thread, before);
  index->addIncoming(b.CreateNUWAdd(index, threads), store);
  // Unrolling would cost a division, for a loop of few rounds.
  llvm::LLVMContext& context = b.getContext();
  llvm::MDNode* loop = llvm::MDNode::getDistinct(
      context,
      {nullptr,
       llvm::MDNode::get(
           context, llvm::MDString::get(context, "llvm.loop.unroll.disable"))});
  loop->replaceOperandWith(0, loop);
  b.CreateBr(test)->setMetadata(llvm::LLVMContext::MD_loop, loop);
  b.SetInsertPoint(after);
}

// An optimizer may have noted what the kernel does without.
void ForgetInferences(llvm::Function& kernel, const TargetTraits& target) {
  const std::string_view prefix = target.inference_prefix;
  for (const llvm::Attribute attribute : kernel.getAttributes().getFnAttrs()) {
    if (!prefix.empty() && attribute.isStringAttribute() &&
        attribute.getKindAsString().starts_with(prefix)) {
      kernel.removeFnAttr(attribute.getKindAsString());
    }
  }
  kernel.removeFnAttr(llvm::Attribute::Memory);
  kernel.removeFnAttr(llvm::Attribute::NoSync);
  kernel.setConvergent();
}

void ZeroAtStart(llvm::Function& kernel, const Variables& variables,
                 const Lowering& lowering) {
  llvm::BasicBlock* body = &kernel.getEntryBlock();
  Builder b(PrependBlock(kernel));
  Value* thread = b.getInt32(0);
  Value* threads = b.getInt32(1);
  for (const unsigned axis : {0, 1, 2}) {
    thread = b.CreateAdd(
        thread,
        b.CreateMul(lowering.ReadGrid(b, v1::OP_THREAD_ID, axis), threads));
    threads =
        b.CreateMul(threads, lowering.ReadGrid(b, v1::OP_BLOCK_SIZE, axis));
  }
  for (GlobalVariable* variable : variables)
    StoreZeros(b, *variable, thread, threads);
  lowering.Barrier(b);
  b.CreateBr(body);
}

}  // namespace

absl::Status ZeroSharedMemory(llvm::Module& module, const Target& target,
                              const Job& job, Diagnostics& diagnostics) {
  const TargetTraits& traits = target.traits();
  const Variables variables = TakeZeros(module, traits);
  if (variables.empty()) return absl::OkStatus();
  const Reach reach(module, variables);
  for (llvm::GlobalValue& symbol : module.global_values()) {
    const std::string_view way =
        WayFromOutside(symbol, reach.graph(), traits, job);
    if (way.empty()) continue;
    const Variables reached = reach.From(symbol);
    if (reached.empty()) continue;
    return diagnostics.Error(
        codes::kSharedInitializer,
        Format("{0} is in shared memory and has to start as zero, but {1} can "
               "reach it through {2}, and would not zero it; keep it to this "
               "module's kernels, or give it `undef` and store the zeros",
               QuotedSymbol(reached[0]->getName()), way,
               QuotedSymbol(symbol.getName())),
        PlaceOf(*reached[0]));
  }

  KILN_ASSIGN_OR_RETURN(const std::unique_ptr<Lowering> lowering,
                        target.CreateLowering(job, diagnostics));
  for (llvm::Function& kernel : module) {
    if (!IsKernel(kernel, traits)) continue;
    const Variables reached = reach.From(kernel);
    if (reached.empty()) continue;
    ForgetInferences(kernel, traits);
    ZeroAtStart(kernel, reached, *lowering);
  }
  return absl::OkStatus();
}

}  // namespace kiln
