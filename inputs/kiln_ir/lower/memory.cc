#include "inputs/kiln_ir/lower/memory.h"

#include <algorithm>
#include <bit>

namespace kiln::lower {
namespace {

using llvm::AtomicOrdering;
using llvm::AtomicRMWInst;
using llvm::Value;

AtomicOrdering OrderingOf(const v1::Access& access) {
  switch (access.ordering()) {
    case v1::ORDERING_RELAXED:
      return AtomicOrdering::Monotonic;
    case v1::ORDERING_ACQUIRE:
      return AtomicOrdering::Acquire;
    case v1::ORDERING_RELEASE:
      return AtomicOrdering::Release;
    case v1::ORDERING_ACQUIRE_RELEASE:
      return AtomicOrdering::AcquireRelease;
    case v1::ORDERING_SEQUENTIAL:
      return AtomicOrdering::SequentiallyConsistent;
    default:
      return AtomicOrdering::NotAtomic;
  }
}

AtomicRMWInst::BinOp UpdateOf(v1::Op combine, bool is_float) {
  switch (combine) {
    case v1::OP_ADD:
      return is_float ? AtomicRMWInst::FAdd : AtomicRMWInst::Add;
    case v1::OP_SUB:
      return is_float ? AtomicRMWInst::FSub : AtomicRMWInst::Sub;
    case v1::OP_AND:
      return AtomicRMWInst::And;
    case v1::OP_OR:
      return AtomicRMWInst::Or;
    case v1::OP_XOR:
      return AtomicRMWInst::Xor;
    case v1::OP_MIN:
      return AtomicRMWInst::FMin;
    case v1::OP_MAX:
      return AtomicRMWInst::FMax;
    case v1::OP_MIN_S:
      return AtomicRMWInst::Min;
    case v1::OP_MAX_S:
      return AtomicRMWInst::Max;
    case v1::OP_MIN_U:
      return AtomicRMWInst::UMin;
    case v1::OP_MAX_U:
      return AtomicRMWInst::UMax;
    default:
      return AtomicRMWInst::Xchg;
  }
}

llvm::Align AlignmentOf(const Context& c, const v1::Access& access,
                        llvm::Type* type) {
  return llvm::MaybeAlign(access.alignment_bytes())
      .value_or(c.types.AlignmentOf(type));
}

llvm::SyncScope::ID ScopeOf(const Context& c, const v1::Access& access) {
  return access.scope() == v1::SCOPE_UNSPECIFIED
             ? llvm::SyncScope::System
             : c.target.SyncScope(c.b.getContext(), access.scope());
}

Value* Allocate(const Context& c, llvm::Type* type, const v1::Access& access,
                Operands count) {
  const Builder::InsertPointGuard restore(c.b);
  if (count.empty()) {
    // Only at the function's start does LLVM give it a fixed slot.
    llvm::BasicBlock& entry =
        c.b.GetInsertBlock()->getParent()->getEntryBlock();
    c.b.SetInsertPoint(&entry, entry.begin());
  }
  llvm::AllocaInst* slot =
      c.b.CreateAlloca(type, count.empty() ? nullptr : count[0]);
  slot->setAlignment(
      std::max(c.types.AlignmentOf(type), AlignmentOf(c, access, type)));
  return c.b.CreateAddrSpaceCast(slot, c.types.Pointer(v1::SPACE_PRIVATE));
}

Value* Field(const Context& c, llvm::Type* type, Value* base,
             llvm::ArrayRef<unsigned> indices) {
  const Types::Path path = c.types.Follow(type, indices);
  llvm::SmallVector<Value*> steps = {c.b.getInt32(0)};
  for (const unsigned index : path.indices) {
    // A struct takes i32 alone, and an array would read that as signed.
    steps.push_back(llvm::isInt<32>(index) ? c.b.getInt32(index)
                                           : c.b.getInt64(index));
  }
  Value* field = c.b.CreateGEP(type, base, steps);
  if (!path.lane) return field;
  return c.b.CreateConstGEP1_32(path.type->getScalarType(), field, *path.lane);
}

Value* Load(const Context& c, llvm::Type* type, Value* pointer,
            const v1::Access& access) {
  llvm::LoadInst* load = c.b.CreateAlignedLoad(
      type, pointer, AlignmentOf(c, access, type), access.volatile_());
  load->setAtomic(OrderingOf(access), ScopeOf(c, access));
  if (access.read_only()) {
    load->setMetadata(llvm::LLVMContext::MD_invariant_load,
                      llvm::MDNode::get(c.b.getContext(), {}));
  }
  return load;
}

Value* Store(const Context& c, Value* pointer, Value* value,
             const v1::Access& access) {
  llvm::StoreInst* store = c.b.CreateAlignedStore(
      value, pointer, AlignmentOf(c, access, value->getType()),
      access.volatile_());
  store->setAtomic(OrderingOf(access), ScopeOf(c, access));
  return store;
}

Value* Update(const Context& c, v1::Op combine, Value* pointer, Value* value,
              const v1::Access& access) {
  llvm::Type* type = value->getType();
  const AtomicRMWInst::BinOp update =
      UpdateOf(combine, type->isFloatingPointTy());
  if (update == AtomicRMWInst::Xchg) {
    value =
        c.b.CreateBitCast(value, c.b.getIntNTy(type->getScalarSizeInBits()));
  }
  return c.b.CreateBitCast(
      c.target.Atomic(c.b,
                      {update, pointer, value, AlignmentOf(c, access, type),
                       OrderingOf(access), access.scope(), access.volatile_()}),
      type);
}

Value* CompareExchange(const Context& c, Operands x, const v1::Access& access) {
  const AtomicOrdering ordering = OrderingOf(access);
  llvm::AtomicCmpXchgInst* exchange = c.b.CreateAtomicCmpXchg(
      x[0], x[1], x[2], AlignmentOf(c, access, x[1]->getType()), ordering,
      llvm::AtomicCmpXchgInst::getStrongestFailureOrdering(ordering),
      ScopeOf(c, access));
  exchange->setVolatile(access.volatile_());
  return c.b.CreateExtractValue(exchange, 0);
}

void StartCopy(const Context& c, llvm::Type* type, Operands x,
               const v1::Access& access) {
  constexpr uint64_t kWidest = 16;
  const uint64_t size =
      c.b.GetInsertBlock()->getDataLayout().getTypeAllocSize(type);
  const uint64_t widest =
      std::min(AlignmentOf(c, access, type).value(), kWidest);
  for (uint64_t done = 0; done < size;) {
    const uint64_t bytes = std::min(widest, std::bit_floor(size - done));
    const auto at = [&](Value* pointer) {
      return c.b.CreateConstInBoundsGEP1_32(c.b.getInt8Ty(), pointer, done);
    };
    Value* shared = at(x[0]);
    c.target.StartCopy(c.b, shared, at(x[1]), bytes);
    done += bytes;
  }
}

}  // namespace

Value* EmitMemory(const Context& c, const v1::Operation& operation,
                  Operands x) {
  const v1::Access& access = operation.access();
  llvm::Type* type = c.types.Lower(operation.type());
  switch (operation.op()) {
    case v1::OP_ALLOCATE:
      return Allocate(c, type, access, x);
    case v1::OP_ELEMENT:
      return c.b.CreateGEP(type, x[0], x[1], "",
                           operation.no_overflow()
                               ? llvm::GEPNoWrapFlags::inBounds()
                               : llvm::GEPNoWrapFlags::none());
    case v1::OP_FIELD:
      return Field(c, type, x[0],
                   {operation.indices().data(),
                    static_cast<size_t>(operation.indices_size())});
    case v1::OP_LOAD:
      return Load(c, type, x[0], access);
    case v1::OP_STORE:
      return Store(c, x[0], x[1], access);
    case v1::OP_ATOMIC:
    case v1::OP_EXCHANGE:
      return Update(c, operation.combine(), x[0], x[1], access);
    case v1::OP_COMPARE_EXCHANGE:
      return CompareExchange(c, x, access);
    case v1::OP_COPY_START:
      StartCopy(c, type, x, access);
      return nullptr;
    case v1::OP_COPY_COMMIT:
      c.target.CommitCopies(c.b);
      return nullptr;
    case v1::OP_COPY_WAIT:
      c.target.WaitForCopies(c.b, operation.pending_groups());
      return nullptr;
    default:
      return c.b.CreateFence(OrderingOf(access), ScopeOf(c, access));
  }
}

}  // namespace kiln::lower
