#include "targets/nvptx/builtins/recipes.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"

namespace kiln::nvptx {
namespace {

using builtins::Call;
using builtins::Recipe;
using llvm::AtomicRMWInst;
using llvm::Value;
using Result = absl::StatusOr<Value*>;
namespace intrinsic = llvm::Intrinsic;

llvm::Align NaturalAlignment(const Call& c) {
  return c.b.GetInsertBlock()->getDataLayout().getABITypeAlign(c.result);
}

Result SyncThreads(const Call& c) {
  return c.b.CreateIntrinsic(intrinsic::nvvm_barrier_cta_sync_aligned_all,
                             {c.b.getInt32(0)});
}

template <intrinsic::ID kReduction>
Result ReducingBarrier(const Call& c) {
  Value* predicate = c.b.CreateIsNotNull(c.arguments[0]);
  return c.b.CreateZExt(
      c.b.CreateIntrinsic(kReduction, {c.b.getInt32(0), predicate}), c.result);
}

// LLVM makes ld.global.nc of an invariant load from global memory.
Result LoadReadOnly(const Call& c) {
  Value* pointer = c.b.CreateAddrSpaceCast(
      c.arguments[0], c.b.getPtrTy(c.target.traits().global_space));
  llvm::LoadInst* load =
      c.b.CreateAlignedLoad(c.result, pointer, NaturalAlignment(c));
  load->setMetadata(llvm::LLVMContext::MD_invariant_load,
                    llvm::MDNode::get(c.b.getContext(), {}));
  return load;
}

Result LoadUniform(const Call& c) {
  return c.b.CreateIntrinsic(
      c.result,
      c.result->isFPOrFPVectorTy() ? intrinsic::nvvm_ldu_global_f
                                   : intrinsic::nvvm_ldu_global_i,
      {c.arguments[0], c.b.getInt32(NaturalAlignment(c).value())});
}

// __nvvm_atom_[cta_|sys_]OPERATION_gen_TYPE. All are relaxed, as PTX's atom is.
Result Atomic(const Call& c) {
  llvm::StringRef name =
      c.name.drop_front(kBuiltinPrefix.size()).split('_').second;
  const v1::Scope scope = name.consume_front("cta_")   ? v1::SCOPE_BLOCK
                          : name.consume_front("sys_") ? v1::SCOPE_SYSTEM
                                                       : v1::SCOPE_DEVICE;
  const auto [operation, type] = name.split("_gen_");
  constexpr auto kRelaxed = llvm::AtomicOrdering::Monotonic;
  if (operation == "cas") {
    return c.b.CreateExtractValue(
        c.b.CreateAtomicCmpXchg(c.arguments[0], c.arguments[1], c.arguments[2],
                                NaturalAlignment(c), kRelaxed, kRelaxed,
                                c.target.SyncScope(c.b.getContext(), scope)),
        0);
  }
  const bool real = c.result->isFloatingPointTy();
  const bool has_sign = !type.starts_with("u");
  const AtomicRMWInst::BinOp combine =
      llvm::StringSwitch<AtomicRMWInst::BinOp>(operation)
          .Case("add", real ? AtomicRMWInst::FAdd : AtomicRMWInst::Add)
          .Case("sub", AtomicRMWInst::Sub)
          .Case("and", AtomicRMWInst::And)
          .Case("or", AtomicRMWInst::Or)
          .Case("xor", AtomicRMWInst::Xor)
          .Case("min", has_sign ? AtomicRMWInst::Min : AtomicRMWInst::UMin)
          .Case("max", has_sign ? AtomicRMWInst::Max : AtomicRMWInst::UMax)
          .Case("inc", AtomicRMWInst::UIncWrap)
          .Case("dec", AtomicRMWInst::UDecWrap)
          .Case("xchg", AtomicRMWInst::Xchg);
  return c.target.Atomic(c.b, {.operation = combine,
                               .pointer = c.arguments[0],
                               .value = c.arguments[1],
                               .alignment = NaturalAlignment(c),
                               .ordering = kRelaxed,
                               .scope = scope,
                               .is_volatile = false});
}

}  // namespace

Recipe FindRecipe(const builtins::Catalog& catalog, llvm::StringRef name) {
  if (name == "__syncthreads") return {.emit = SyncThreads};
  if (!name.consume_front(kBuiltinPrefix)) return {};
  return llvm::StringSwitch<Recipe>(name)
      .StartsWith("atom_", {.emit = Atomic})
      .StartsWith("ldg_", {.emit = LoadReadOnly})
      .StartsWith("ldu_", {.emit = LoadUniform})
      .Case("bar0_and", {.emit = ReducingBarrier<
                             intrinsic::nvvm_barrier_cta_red_and_aligned_all>})
      .Case(
          "bar0_or",
          {.emit =
               ReducingBarrier<intrinsic::nvvm_barrier_cta_red_or_aligned_all>})
      .Case("bar0_popc",
            {.emit = ReducingBarrier<
                 intrinsic::nvvm_barrier_cta_red_popc_aligned_all>})
      .Case("bar_sync", {intrinsic::nvvm_barrier_cta_sync_aligned_all})
      .Case("barrier_sync", {intrinsic::nvvm_barrier_cta_sync_all})
      .Case("barrier_sync_cnt", {intrinsic::nvvm_barrier_cta_sync_count})
      .Case("fabs_d", {intrinsic::fabs})
      .StartsWith("fabs_ftz_", {intrinsic::nvvm_fabs_ftz})
      .StartsWith("fabs_", {intrinsic::nvvm_fabs})
      .StartsWith("abs_bf16", {intrinsic::nvvm_fabs})
      .StartsWith("ex2_approx_ftz_", {intrinsic::nvvm_ex2_approx_ftz})
      .StartsWith("ex2_approx_f", {intrinsic::nvvm_ex2_approx})
      .Default({catalog.IntrinsicNamed(name)});
}

}  // namespace kiln::nvptx
