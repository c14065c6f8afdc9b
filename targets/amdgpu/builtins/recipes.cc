#include "targets/amdgpu/builtins/recipes.h"

#include <iterator>

#include "core/text.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

namespace kiln::amdgpu {
namespace {

using builtins::Call;
using builtins::Recipe;
using llvm::AtomicOrdering;
using llvm::Value;
using Result = absl::StatusOr<Value*>;
namespace intrinsic = llvm::Intrinsic;

uint64_t Immediate(const Call& c, unsigned index) {
  return llvm::cast<llvm::ConstantInt>(c.arguments[index])->getZExtValue();
}

// An i64 whatever the wave size, whose upper half is zero in a wave of 32.
Value* LaneMask(const Call& c, Value* predicate) {
  return c.target.Ballot(c.b, predicate, c.b.getInt64(~uint64_t{0}));
}

Result Ballot(const Call& c) {
  return c.b.CreateTrunc(LaneMask(c, c.arguments[0]), c.result);
}

Result ReadExec(const Call& c) {
  Value* mask = LaneMask(c, c.b.getTrue());
  if (c.name.ends_with("_hi")) mask = c.b.CreateLShr(mask, 32);
  return c.b.CreateTrunc(mask, c.result);
}

// A ballot, not llvm.amdgcn.icmp or fcmp: those make a bad predicate poison,
// and fold to a read of all 64 bits of EXEC even in a wave of 32.
Result Compare(const Call& c) {
  using llvm::CmpInst;
  const bool real = c.arguments[0]->getType()->isFloatingPointTy();
  const unsigned first =
      real ? CmpInst::FIRST_FCMP_PREDICATE : CmpInst::FIRST_ICMP_PREDICATE;
  const unsigned last =
      real ? CmpInst::LAST_FCMP_PREDICATE : CmpInst::LAST_ICMP_PREDICATE;
  const uint64_t predicate = Immediate(c, 2);
  if (predicate < first || predicate > last) {
    return absl::InvalidArgumentError(
        Format("operand 3 of {0} must be one of LLVM's predicates, {1} to {2}, "
               "but is {3}",
               c.name, first, last, predicate));
  }
  return LaneMask(c, c.b.CreateCmp(static_cast<CmpInst::Predicate>(predicate),
                                   c.arguments[0], c.arguments[1]));
}

Result MoveDpp(const Call& c) {
  llvm::SmallVector<Value*> operands = {llvm::PoisonValue::get(c.result)};
  llvm::append_range(operands, c.arguments);
  return c.b.CreateIntrinsic(c.result, intrinsic::amdgcn_update_dpp, operands);
}

// For an intrinsic with one more operand, a flag that the builtin leaves off.
template <intrinsic::ID kIntrinsic>
Result WithoutFlag(const Call& c) {
  llvm::SmallVector<Value*> operands(c.arguments);
  operands.push_back(c.b.getFalse());
  return c.b.CreateIntrinsic(c.result, kIntrinsic, operands);
}

Result DispatchPointer(const Call& c) {
  return c.b.CreateIntrinsic(intrinsic::amdgcn_dispatch_ptr, {});
}

unsigned Axis(const Call& c) { return c.name.back() - 'x'; }

Result WorkgroupSize(const Call& c) {
  return c.b.CreateTrunc(c.target.ReadGrid(c.b, v1::OP_BLOCK_SIZE, Axis(c)),
                         c.result);
}

// In threads, unlike OP_GRID_SIZE.
Result GridSize(const Call& c) {
  Value* blocks = c.target.ReadGrid(c.b, v1::OP_GRID_SIZE, Axis(c));
  return c.b.CreateMul(blocks,
                       c.target.ReadGrid(c.b, v1::OP_BLOCK_SIZE, Axis(c)));
}

// The metadata lets LLVM pick the instruction that the builtin is named for,
// where it would otherwise make a loop.
llvm::AtomicRMWInst* FloatAtomic(const Call& c, Value* value,
                                 AtomicOrdering ordering) {
  using llvm::AtomicRMWInst;
  const auto operation = c.name.contains("fadd")   ? AtomicRMWInst::FAdd
                         : c.name.contains("fmin") ? AtomicRMWInst::FMin
                                                   : AtomicRMWInst::FMax;
  llvm::LLVMContext& context = c.b.getContext();
  AtomicRMWInst* atomic =
      c.b.CreateAtomicRMW(operation, c.arguments[0], value, {}, ordering,
                          c.target.SyncScope(context, v1::SCOPE_DEVICE));
  if (atomic->getPointerAddressSpace() != llvm::AMDGPUAS::LOCAL_ADDRESS) {
    llvm::MDNode* empty = llvm::MDNode::get(context, {});
    atomic->setMetadata("amdgpu.no.fine.grained.memory", empty);
    if (operation == AtomicRMWInst::FAdd && value->getType()->isFloatTy()) {
      atomic->setMetadata("amdgpu.ignore.denormal.mode", empty);
    }
  }
  return atomic;
}

Result RelaxedAtomic(const Call& c) {
  Value* value = c.arguments[1];
  if (c.name.ends_with("v2bf16")) {
    value = c.b.CreateBitCast(value,
                              llvm::FixedVectorType::get(c.b.getBFloatTy(), 2));
  }
  return c.b.CreateBitCast(FloatAtomic(c, value, AtomicOrdering::Monotonic),
                           c.result);
}

// (pointer, value, C's memory order, a scope that shared memory has no use for,
// volatile)
Result OrderedAtomic(const Call& c) {
  constexpr AtomicOrdering kOrders[] = {
      AtomicOrdering::Monotonic,      AtomicOrdering::Acquire,
      AtomicOrdering::Acquire,        AtomicOrdering::Release,
      AtomicOrdering::AcquireRelease, AtomicOrdering::SequentiallyConsistent};
  const uint64_t order = Immediate(c, 2);
  if (order >= std::size(kOrders)) {
    return absl::InvalidArgumentError(Format(
        "operand 3 of {0} must be one of C's memory orders, 0 to 5, but is {1}",
        c.name, order));
  }
  llvm::AtomicRMWInst* atomic = FloatAtomic(c, c.arguments[1], kOrders[order]);
  atomic->setVolatile(Immediate(c, 4) != 0);
  return atomic;
}

Recipe Irregular(llvm::StringRef name) {
  return llvm::StringSwitch<Recipe>(name)
      .StartsWith("ballot_", {.emit = Ballot})
      .StartsWith("read_exec", {.emit = ReadExec})
      .StartsWith("uicmp", {.emit = Compare})
      .StartsWith("sicmp", {.emit = Compare})
      .StartsWith("fcmp", {.emit = Compare})
      .Case("mov_dpp", {.emit = MoveDpp})
      .Case("dispatch_ptr", {.emit = DispatchPointer})
      .StartsWith("workgroup_size_", {.emit = WorkgroupSize})
      .StartsWith("grid_size_", {.emit = GridSize})
      .StartsWith("global_atomic_f", {.emit = RelaxedAtomic})
      .StartsWith("flat_atomic_f", {.emit = RelaxedAtomic})
      .StartsWith("ds_atomic_f", {.emit = RelaxedAtomic})
      .Cases({"ds_faddf", "ds_fminf", "ds_fmaxf"}, {.emit = OrderedAtomic})
      .Case("ds_append", {.emit = WithoutFlag<intrinsic::amdgcn_ds_append>})
      .Case("ds_consume", {.emit = WithoutFlag<intrinsic::amdgcn_ds_consume>})
      .Cases({"wmma_f16_16x16x16_f16_w32_gfx12",
              "wmma_f16_16x16x16_f16_w64_gfx12"},
             {.emit = WithoutFlag<intrinsic::amdgcn_wmma_f16_16x16x16_f16>})
      .Cases({"wmma_bf16_16x16x16_bf16_w32_gfx12",
              "wmma_bf16_16x16x16_bf16_w64_gfx12"},
             {.emit = WithoutFlag<intrinsic::amdgcn_wmma_bf16_16x16x16_bf16>})
      .Case("alignbit", {intrinsic::fshr})
      .Cases({"ldexp", "ldexpf"}, {intrinsic::ldexp})
      .StartsWith("wave_reduce_min_u", {intrinsic::amdgcn_wave_reduce_umin})
      .StartsWith("wave_reduce_max_u", {intrinsic::amdgcn_wave_reduce_umax})
      .StartsWith("global_load_tr8_", {intrinsic::amdgcn_global_load_tr_b64})
      .StartsWith("global_load_tr16_", {intrinsic::amdgcn_global_load_tr_b128})
      .Default({});
}

// What builtins append to the name of an overloaded intrinsic to tell its types
// apart, in the order in which they are taken off.
constexpr std::string_view kTypeSuffixes[] = {
    "_gfx12", "_w32",   "_w64",   "_v2i32",  "_v3i32",  "_v4i16",
    "_v8i16", "_v4f16", "_v8f16", "_v4bf16", "_v8bf16", "_bf16",
    "_b16",   "_b32",   "_b64",   "_i32",    "_i64",    "_u32",
    "_u64",   "_f32",   "f",      "h",       "l"};

}  // namespace

Recipe FindRecipe(const builtins::Catalog& catalog, llvm::StringRef name) {
  name.consume_front(kBuiltinPrefix);
  const Recipe recipe = Irregular(name);
  if (recipe.emit != nullptr || recipe.intrinsic != intrinsic::not_intrinsic) {
    return recipe;
  }
  intrinsic::ID id = catalog.IntrinsicNamed(name);
  for (const std::string_view suffix : kTypeSuffixes) {
    if (id == intrinsic::not_intrinsic && name.consume_back(suffix)) {
      id = catalog.IntrinsicNamed(name);
    }
  }
  return {id};
}

}  // namespace kiln::amdgpu
