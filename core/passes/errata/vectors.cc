#include "core/passes/errata/common.h"
#include "core/rewriting.h"
#include "core/text.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

namespace kiln::errata {
namespace {

using llvm::Instruction;
using llvm::Type;
using llvm::Value;

// atomic-vector (LLVM 200263): the optimizer splits an atomic load of a vector
// or never ends, and no code generator keeps such an access in one piece.
void AccessVectorAsInteger(Instruction& access) {
  if (!access.isAtomic() || !llvm::isa<llvm::LoadInst, llvm::StoreInst>(access))
    return;
  llvm::Type* type = access.getAccessType();
  if (!type->isVectorTy()) return;
  llvm::IRBuilder<> b(&access);
  const llvm::DataLayout& layout = access.getDataLayout();
  llvm::Type* bits = b.getIntNTy(layout.getTypeSizeInBits(type));
  llvm::Type* numbers =
      type->isPtrOrPtrVectorTy() ? layout.getIntPtrType(type) : type;
  if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&access)) {
    store->setOperand(0, b.CreateBitCast(b.CreateBitOrPointerCast(
                                             store->getValueOperand(), numbers),
                                         bits));
    return;
  }
  auto& load = llvm::cast<llvm::LoadInst>(access);
  llvm::LoadInst* whole = b.CreateAlignedLoad(
      bits, load.getPointerOperand(), load.getAlign(), load.isVolatile());
  whole->setAtomic(load.getOrdering(), load.getSyncScopeID());
  Replace(load,
          b.CreateBitOrPointerCast(b.CreateBitCast(whole, numbers), type));
}

// Whether it is, or holds, a vector of integers such as i12 or i24, one of bits
// that do not fill their bytes, or a wide integer with one bit in its last
// byte.
bool IsPacked(const Type* type) {
  if (type->isAggregateType()) return llvm::any_of(type->subtypes(), IsPacked);
  if (type->isIntegerTy())
    return type->getIntegerBitWidth() > 128 &&
           type->getIntegerBitWidth() % 8 == 1;
  if (!llvm::isa<llvm::FixedVectorType>(type) || !type->isIntOrIntVectorTy())
    return false;
  const unsigned width = type->getScalarSizeInBits();
  if (width == 1) return type->getPrimitiveSizeInBits() % 8 != 0;
  return width < 8 || !llvm::isPowerOf2_32(width);
}

// truncated-bits-stored: a truncation to a vector of i1 is merged into its
// store, which then is not selected, or stores a byte for each bit.
bool HoldsBits(const Type* type) {
  return type->isAggregateType()
             ? llvm::any_of(type->subtypes(), HoldsBits)
             : type->isVectorTy() && type->isIntOrIntVectorTy(1);
}

Type* BitsOf(const Type* type) {
  return Type::getIntNTy(type->getContext(), type->getPrimitiveSizeInBits());
}

// Does part of a load or a store.
class Splitter {
 public:
  explicit Splitter(Instruction& access) : access_(access), b_(&access) {}

  Value* Load(Type* type, uint64_t at) {
    if (!IsPacked(type)) {
      return b_.CreateAlignedLoad(type, Address(at), Alignment(at),
                                  access_.isVolatile());
    }
    if (type->isIntegerTy())
      return b_.CreateTrunc(Load(InBytes(type), at), type);
    if (type->isVectorTy()) return ShiftBits(b_, Load(BitsOf(type), at), type);
    Value* whole = llvm::PoisonValue::get(type);
    ForEachPart(type, [&](unsigned i, Type* part, uint64_t offset) {
      whole = b_.CreateInsertValue(whole, Load(part, at + offset), i);
    });
    return whole;
  }

  void Store(Value* value, uint64_t at) {
    Type* type = value->getType();
    if (!IsPacked(type) && !HoldsBits(type)) {
      b_.CreateAlignedStore(value, Address(at), Alignment(at),
                            access_.isVolatile());
    } else if (type->isIntegerTy()) {
      Store(b_.CreateZExt(value, InBytes(type)), at);
    } else if (type->isVectorTy()) {
      Store(ShiftBits(b_, value, BitsOf(type)), at);
    } else {
      ForEachPart(type, [&](unsigned i, Type*, uint64_t offset) {
        Store(b_.CreateExtractValue(value, i), at + offset);
      });
    }
  }

 private:
  Type* InBytes(const Type* integer) {
    return b_.getIntNTy(llvm::alignTo(integer->getIntegerBitWidth(), 8));
  }

  Value* Address(uint64_t at) {
    return b_.CreateConstGEP1_64(
        b_.getInt8Ty(), llvm::getLoadStorePointerOperand(&access_), at);
  }

  llvm::Align Alignment(uint64_t at) const {
    return commonAlignment(llvm::getLoadStoreAlignment(&access_), at);
  }

  void ForEachPart(Type* type,
                   llvm::function_ref<void(unsigned, Type*, uint64_t)> visit) {
    const llvm::DataLayout& layout = access_.getDataLayout();
    if (auto* record = llvm::dyn_cast<llvm::StructType>(type)) {
      for (const auto [i, field] : llvm::enumerate(record->elements()))
        visit(i, field, layout.getStructLayout(record)->getElementOffset(i));
      return;
    }
    Type* element = type->getArrayElementType();
    for (unsigned i = 0; i < type->getArrayNumElements(); ++i)
      visit(i, element, i * layout.getTypeAllocSize(element));
  }

  Instruction& access_;
  llvm::IRBuilder<> b_;
};

// packed-vector: the code generator loads the elements of such a vector at a
// stride of whole bytes, or stops at it. They are shifted in and out of one
// integer.
void UnpackByShifts(Instruction& instruction) {
  if (llvm::isa<llvm::LoadInst>(instruction)) {
    if (IsPacked(instruction.getType()))
      Replace(instruction,
              Splitter(instruction).Load(instruction.getType(), 0));
    return;
  }
  if (!llvm::isa<llvm::StoreInst, llvm::BitCastInst>(instruction)) return;
  Value* value = instruction.getOperand(0);
  if (llvm::isa<llvm::StoreInst>(instruction)) {
    if (!IsPacked(value->getType()) && !HoldsBits(value->getType())) return;
    Splitter(instruction).Store(value, 0);
    instruction.eraseFromParent();
    return;
  }
  if (!IsPacked(instruction.getType()) &&
      (!IsPacked(value->getType()) || llvm::isa<llvm::CmpInst>(value)))
    return;
  llvm::IRBuilder<> b(&instruction);
  Replace(instruction, ShiftBits(b, value, instruction.getType()));
}

// The fault of packed-vector, and that of element-of-odd-width, for an access
// with a mask.
void MaskBytes(Instruction& instruction, Diagnostics& diagnostics) {
  auto* access = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  if (access == nullptr) return;
  const bool loads = access->getIntrinsicID() == llvm::Intrinsic::masked_load;
  if (!loads && access->getIntrinsicID() != llvm::Intrinsic::masked_store)
    return;
  Value* values = access->getArgOperand(loads ? 2 : 0);
  auto* type = llvm::dyn_cast<llvm::FixedVectorType>(values->getType());
  if (type == nullptr || !(IsPacked(type) || type->isIntOrIntVectorTy(1)))
    return;
  const unsigned width = type->getScalarSizeInBits();
  if (width % 8 != 0) {
    diagnostics
        .Error(codes::kUnsupportedType,
               Format("a masked access to {0} cannot leave a part of a byte "
                      "out; use elements of whole bytes",
                      Printed(*type)),
               PlaceOf(*access))
        .IgnoreError();
    return;
  }
  llvm::IRBuilder<> b(access);
  const unsigned at = loads ? 0 : 1;
  Value* pointer = access->getArgOperand(at);
  const llvm::Align alignment = access->getParamAlign(at).valueOrOne();
  Value* mask = b.CreateShuffleVector(
      access->getArgOperand(at + 1),
      llvm::createReplicatedMask(width / 8, type->getNumElements()));
  Value* bytes =
      b.CreateBitCast(values, mask->getType()->getWithNewType(b.getInt8Ty()));
  Replace(*access,
          loads ? b.CreateBitCast(b.CreateMaskedLoad(bytes->getType(), pointer,
                                                     alignment, mask, bytes),
                                  type)
                : b.CreateMaskedStore(bytes, pointer, alignment, mask));
}

}  // namespace

void ListForVectors(Errata& errata) {
  errata.Add(kBeforeOptimizer, AccessVectorAsInteger);
  errata.Add(kBeforeOptimizer, [&](Instruction& instruction) {
    MaskBytes(instruction, errata.diagnostics());
  });
  errata.Add(kBeforeCodegen, UnpackByShifts);
}

}  // namespace kiln::errata
