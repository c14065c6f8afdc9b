// The code generator's passes that rearrange addresses take a narrow index for
// one that does not wrap. None of them sees through a freeze.

#include "core/passes/errata/common.h"
#include "core/rewriting.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/SimplifyQuery.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

namespace kiln::errata {
namespace {

using llvm::GetElementPtrInst;
using llvm::Instruction;
using llvm::Value;
namespace pattern = llvm::PatternMatch;

// How far an index is followed. Past that, the worst is assumed.
constexpr int kDeepest = 12;

// On a freeze that is needed for one pass only.
constexpr llvm::StringLiteral kPassing = "kiln.passing";

Instruction& Freeze(llvm::Use& use) {
  auto* frozen = new llvm::FreezeInst(
      use, "", llvm::cast<Instruction>(use.getUser())->getIterator());
  use = frozen;
  return *frozen;
}

void FreezeInPassing(llvm::Use& use) {
  Freeze(use).setMetadata(kPassing, llvm::MDNode::get(use->getContext(), {}));
}

void Thaw(Instruction& frozen) {
  if (llvm::isa<llvm::FreezeInst>(frozen) && frozen.hasMetadata(kPassing))
    Replace(frozen, frozen.getOperand(0));
}

bool IsNarrow(const llvm::Use& index) {
  const auto* address = llvm::cast<GetElementPtrInst>(index.getUser());
  return index->getType()->getScalarSizeInBits() <
         address->getDataLayout().getIndexSizeInBits(
             address->getAddressSpace());
}

enum class Found { kNothing, kConstant, kMinimum };

// Follows an index as separate-const-offset-from-gep does, in search of a
// constant.
//
// offset-through-trunc (LLVM 221381): the constant is moved out through a trunc
// and an extension, though the narrow sum may wrap.
//
// subtracted-minimum: it is negated before it is extended.
Found FindConstant(llvm::Use& use, bool is_extended, int depth = 0) {
  if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(use))
    return number->isMinValue(true) ? Found::kMinimum : Found::kConstant;
  auto* step = llvm::dyn_cast<Instruction>(use);
  if (step == nullptr) return Found::kNothing;
  const auto in = [&](unsigned operand, bool extended) {
    return depth == kDeepest ? Found::kConstant
                             : FindConstant(step->getOperandUse(operand),
                                            extended, depth + 1);
  };
  switch (step->getOpcode()) {
    case Instruction::Or:
      if (!llvm::cast<llvm::PossiblyDisjointInst>(step)->isDisjoint())
        return Found::kNothing;
      [[fallthrough]];
    case Instruction::Add:
    case Instruction::Sub:
    case Instruction::Xor: {
      const Found second = in(1, is_extended);
      if (step->getOpcode() == Instruction::Sub && second == Found::kMinimum)
        step->setHasNoSignedWrap(false);
      return std::max(in(0, is_extended), second);
    }
    case Instruction::SExt:
    case Instruction::ZExt:
      return in(0, true);
    case Instruction::Trunc: {
      const Found found = in(0, false);
      if (found == Found::kNothing || !is_extended) return found;
      Freeze(use);
      return Found::kNothing;
    }
    default:
      return Found::kNothing;
  }
}

// negative-index (LLVM 183402): the same pass takes an inbounds index to be
// positive, and so extends the terms of a sum that may wrap.
bool MayWrapBelowZero(llvm::Use& use, const GetElementPtrInst& address) {
  Value* index = use;
  bool is_extended = IsNarrow(use);
  while (match(index, m_SExt(pattern::m_Value(index)))) is_extended = true;
  // Nothing lies before the start of a variable.
  return is_extended && address.isInBounds() &&
         match(index, m_c_Add(pattern::m_Value(), pattern::m_NonNegative())) &&
         !llvm::cast<llvm::AddOperator>(index)->hasNoSignedWrap() &&
         !llvm::isa<llvm::GlobalVariable, llvm::AllocaInst>(
             address.getPointerOperand()->stripPointerCasts()) &&
         !llvm::isKnownNonNegative(index, address.getDataLayout());
}

void BeforeSeparatingConstants(Instruction& instruction) {
  auto* address = llvm::dyn_cast<GetElementPtrInst>(&instruction);
  if (address == nullptr) return;
  for (llvm::Use& index : address->indices()) {
    if (!llvm::isa<Instruction>(index)) continue;
    FindConstant(index, IsNarrow(index));
    if (MayWrapBelowZero(index, *address))
      address->setNoWrapFlags(llvm::GEPNoWrapFlags::none());
  }
}

// field-of-no-size (LLVM 202377): nary-reassociate divides by the size of what
// an address points to.
void AddressEmptyFieldInBytes(Instruction& instruction) {
  auto* address = llvm::dyn_cast<GetElementPtrInst>(&instruction);
  if (address == nullptr || !address->getResultElementType()->isEmptyTy())
    return;
  llvm::IRBuilder<> b(address);
  Replace(*address,
          b.CreatePtrAdd(address->getPointerOperand(),
                         emitGEPOffset(&b, address->getDataLayout(), address),
                         "", address->getNoWrapFlags()));
}

// Whether `index` may have wrapped on its way from another one. Setting bits
// cannot wrap, and slsr relates two shifts only if one is twice the other.
bool MayHaveWrapped(Value* index, int depth = 0) {
  if (++depth > kDeepest) return true;
  Value *x = nullptr, *y = nullptr;
  uint64_t amount = 0;
  if (match(index, m_DisjointOr(pattern::m_Value(x), pattern::m_Value(y))))
    return MayHaveWrapped(x, depth) || MayHaveWrapped(y, depth);
  const auto* step = llvm::dyn_cast<llvm::OverflowingBinaryOperator>(index);
  if (step != nullptr && step->hasNoSignedWrap()) return false;
  if (match(index,
            m_Shl(pattern::m_Value(x), pattern::m_ConstantInt(amount)))) {
    const auto is_half = [&](const llvm::User* other) {
      return match(other, m_Shl(pattern::m_Specific(x),
                                pattern::m_SpecificInt(amount - 1)));
    };
    return amount == 1 || MayHaveWrapped(x, depth) ||
           (x->hasUseList() && llvm::any_of(x->users(), is_half));
  }
  return step != nullptr || llvm::isa<llvm::PHINode, llvm::TruncInst>(index) ||
         match(index, m_Xor(pattern::m_Value(), pattern::m_Value()));
}

// index-that-wraps (LLVM 204278): slsr computes an address from an earlier one
// and the difference of their narrow indices.
void BeforeReducingStrength(Instruction& instruction) {
  auto* address = llvm::dyn_cast<GetElementPtrInst>(&instruction);
  if (address == nullptr) return;
  for (llvm::Use& index : address->indices()) {
    auto* extension = llvm::dyn_cast<llvm::SExtInst>(index);
    if (extension == nullptr && !IsNarrow(index)) continue;
    llvm::Use& narrow =
        extension != nullptr ? extension->getOperandUse(0) : index;
    if (!llvm::isa<Instruction>(narrow) || llvm::isa<llvm::FreezeInst>(narrow))
      continue;
    // Even the difference of two that have not wrapped may not fit in 16 bits.
    if ((narrow->getType()->getScalarSizeInBits() >= 32 &&
         !MayHaveWrapped(narrow)) ||
        llvm::isKnownNonNegative(narrow, address->getDataLayout()))
      continue;
    FreezeInPassing(narrow);
  }
}

// Acts once for a function, when the rewrite above has seen all of it.
void SeparateDistantIndices(Instruction& last) {
  llvm::Function& function = *last.getFunction();
  if (&last != &function.back().back()) return;
  for (llvm::Use* index : FindDistantIndices(function)) FreezeInPassing(*index);
}

// Whether a neighbour of `sum` has the same first term, and may wrap.
bool HasWrappingSibling(const Instruction& sum, bool is_signed) {
  const auto wraps = [&](const llvm::User* user) {
    const auto* other = llvm::dyn_cast<llvm::AddOperator>(user);
    return other != nullptr &&
           llvm::isa<llvm::Constant>(other->getOperand(1)) &&
           !(is_signed ? other->hasNoSignedWrap() : other->hasNoUnsignedWrap());
  };
  return sum.getOpcode() == Instruction::Add && !wraps(&sum) &&
         !llvm::isa<llvm::Constant>(sum.getOperand(0)) &&
         llvm::any_of(sum.getOperand(0)->users(), wraps);
}

// false-neighbours (LLVM 223500): the vectorizer computes the distance of two
// accesses in the type of their indices, and asks only one of those whether it
// may wrap.
void BeforeVectorizing(Instruction& extension) {
  if (!llvm::isa<llvm::SExtInst, llvm::ZExtInst>(extension)) return;
  auto* sum = llvm::dyn_cast<llvm::BinaryOperator>(extension.getOperand(0));
  const llvm::APInt* constant = nullptr;
  if (sum == nullptr ||
      !match(sum->getOperand(1), pattern::m_APInt(constant)) ||
      !llvm::is_contained({Instruction::Add, Instruction::Or, Instruction::Xor},
                          sum->getOpcode()) ||
      llvm::none_of(extension.users(), llvm::IsaPred<GetElementPtrInst>))
    return;
  // No element that is vectorized has more than 2^6 bytes.
  if (constant->getSignificantBits() + 6 >= constant->getBitWidth() ||
      HasWrappingSibling(*sum, llvm::isa<llvm::SExtInst>(extension)))
    Freeze(extension.getOperandUse(0));
}

// narrow-length: the loop for a memset, a memcpy or a memmove counts in the
// type of the length, and extends the count with its sign.
void WidenLength(Instruction& instruction) {
  auto* call = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction);
  if (call == nullptr || call->getLength()->getType()->isIntegerTy(64) ||
      llvm::isKnownNonNegative(call->getLength(), call->getDataLayout()))
    return;
  llvm::IRBuilder<> b(call);
  llvm::SmallVector<Value*> arguments(call->args());
  arguments[2] = b.CreateZExtOrTrunc(call->getLength(), b.getInt64Ty());
  b.CreateIntrinsic(b.getVoidTy(), call->getIntrinsicID(), arguments)
      ->setAttributes(
          call->getAttributes().removeParamAttributes(b.getContext(), 2));
  call->eraseFromParent();
}

// cyclic-pointer (LLVM 205749): infer-address-spaces crashes on a cycle of
// pointers into which nothing leads but undef.
void DefineCyclicPointer(Instruction& instruction) {
  auto* cursor = llvm::dyn_cast<llvm::PHINode>(&instruction);
  if (cursor == nullptr || !cursor->getType()->isPointerTy() ||
      llvm::none_of(cursor->incoming_values(), llvm::IsaPred<llvm::UndefValue>))
    return;
  llvm::SmallVector<const Value*> objects;
  llvm::getUnderlyingObjects(cursor, objects, nullptr, /*MaxLookup=*/256);
  if (!llvm::all_of(objects, llvm::IsaPred<llvm::UndefValue>)) return;
  Value* frozen = new llvm::FreezeInst(
      llvm::PoisonValue::get(cursor->getType()), "",
      cursor->getFunction()->getEntryBlock().getTerminator()->getIterator());
  for (llvm::Use& start : cursor->incoming_values()) {
    if (llvm::isa<llvm::UndefValue>(start)) start = frozen;
  }
}

// The one space of all that `pointer` may point into.
std::optional<unsigned> SpaceOf(const Value& pointer) {
  llvm::SmallVector<const Value*> objects;
  llvm::getUnderlyingObjects(&pointer, objects, nullptr, /*MaxLookup=*/256);
  std::optional<unsigned> space;
  for (const Value* object : objects) {
    if (llvm::isa<llvm::UndefValue>(object)) continue;
    const unsigned own = object->getType()->getPointerAddressSpace();
    if (space && *space != own) return std::nullopt;
    space = own;
  }
  return space;
}

// Whether `address` gets to anything but accesses through pointers into
// `space`.
bool LeavesSpace(const Instruction& address, unsigned space) {
  constexpr size_t kMostVisited = 256;
  llvm::SmallSetVector<const Value*, 8> derived;
  derived.insert(&address);
  for (size_t i = 0; i < derived.size(); ++i) {
    if (i == kMostVisited || SpaceOf(*derived[i]) != space) return true;
    for (const llvm::User* user : derived[i]->users()) {
      const auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
      if (llvm::isa<GetElementPtrInst, llvm::PHINode, llvm::SelectInst>(user)) {
        derived.insert(user);
      } else if (store != nullptr
                     ? store->getValueOperand() == derived[i]
                     : !llvm::isa<llvm::LoadInst, llvm::AtomicRMWInst,
                                  llvm::MemIntrinsic, llvm::ICmpInst>(user)) {
        return true;
      }
    }
  }
  return false;
}

// address-outside-its-space: a generic address is computed in the 32 bits of
// its object's space and cast back, though it may lie before that space.
void KeepStrayAddressGeneric(Instruction& instruction) {
  auto* address = llvm::dyn_cast<GetElementPtrInst>(&instruction);
  if (address == nullptr || !address->getType()->isPointerTy() ||
      address->getAddressSpace() != 0 || address->isInBounds() ||
      address->hasNoUnsignedWrap())
    return;
  const llvm::DataLayout& layout = address->getDataLayout();
  const std::optional<unsigned> space = SpaceOf(*address);
  if (!space ||
      layout.getIndexSizeInBits(*space) >= layout.getIndexSizeInBits(0) ||
      llvm::all_of(address->indices(),
                   [&](const Value* index) {
                     return llvm::isKnownNonNegative(index, layout);
                   }) ||
      !LeavesSpace(*address, *space))
    return;
  Freeze(address->getOperandUse(0));
}

}  // namespace

void BeforeInferringSpaces(Instruction& instruction) {
  DefineCyclicPointer(instruction);
  KeepStrayAddressGeneric(instruction);
}

void ListForAddresses(Errata& errata) {
  errata.Add(kBeforeCodegen, WidenLength);
  errata.Add({"infer-address-spaces"}, BeforeInferringSpaces);
  errata.Add({"separate-const-offset-from-gep"}, BeforeSeparatingConstants);
  errata.Add({"slsr"}, BeforeReducingStrength);
  errata.Add({"slsr"}, SeparateDistantIndices);
  errata.Add(After("slsr"), Thaw);
  errata.Add(After("slsr"), AddressEmptyFieldInBytes);
  errata.Add({"load-store-vectorizer"}, BeforeVectorizing);
}

}  // namespace kiln::errata
