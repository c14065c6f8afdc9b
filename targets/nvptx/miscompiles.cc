#include "targets/nvptx/miscompiles.h"

#include <vector>

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

namespace kiln::nvptx {
namespace {

// `type` with the tail padding of each vector as further elements, which leaves
// its layout as it is.
llvm::Type* WithFullVectors(llvm::Type* type, const llvm::DataLayout& layout) {
  if (auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type)) {
    const uint64_t bits = layout.getTypeSizeInBits(vector->getElementType());
    if (bits % 8 != 0) return type;
    return llvm::FixedVectorType::get(
        vector->getElementType(), layout.getTypeAllocSizeInBits(type) / bits);
  }
  if (!type->isAggregateType()) return type;
  llvm::SmallVector<llvm::Type*> parts;
  for (llvm::Type* part : type->subtypes())
    parts.push_back(WithFullVectors(part, layout));
  if (llvm::equal(parts, type->subtypes())) return type;
  if (type->isArrayTy())
    return llvm::ArrayType::get(parts[0], type->getArrayNumElements());
  return llvm::StructType::get(type->getContext(), parts,
                               llvm::cast<llvm::StructType>(type)->isPacked());
}

// `constant` as a `type` that WithFullVectors made of its own.
llvm::Constant* Widen(llvm::Constant* constant, llvm::Type* type) {
  if (constant != nullptr && constant->getType() == type) return constant;
  if (constant == nullptr || constant->isNullValue() ||
      llvm::isa<llvm::UndefValue>(constant)) {
    return llvm::Constant::getNullValue(type);
  }
  auto* record = llvm::dyn_cast<llvm::StructType>(type);
  auto* array = llvm::dyn_cast<llvm::ArrayType>(type);
  const uint64_t count =
      record != nullptr ? record->getNumElements()
      : array != nullptr
          ? array->getNumElements()
          : llvm::cast<llvm::FixedVectorType>(type)->getNumElements();
  std::vector<llvm::Constant*> parts(count);
  for (unsigned i = 0; i < count; ++i) {
    parts[i] = Widen(constant->getAggregateElement(i),
                     llvm::GetElementPtrInst::getTypeAtIndex(type, i));
  }
  if (record != nullptr) return llvm::ConstantStruct::get(record, parts);
  return array != nullptr ? llvm::ConstantArray::get(array, parts)
                          : llvm::ConstantVector::get(parts);
}

// LLVM prints a lone 16-bit float as the bits of a double, and leaves the
// padding out after a vector such as <3 x float>, which moves all that follows.
void MendInitializer(llvm::GlobalVariable& variable) {
  llvm::Constant* value = variable.getInitializer();
  if (value->isNullValue() || llvm::isa<llvm::UndefValue>(value)) return;
  llvm::Type* type = value->getType();
  variable.replaceInitializer(
      type->is16bitFPTy()
          ? llvm::ConstantExpr::getBitCast(
                value, llvm::Type::getInt16Ty(type->getContext()))
          : Widen(value, WithFullVectors(type, variable.getDataLayout())));
}

// LLVM converts a signed i1 to bfloat as if it were unsigned.
void MendConversion(llvm::SIToFPInst& conversion) {
  llvm::Type* type = conversion.getType();
  if (!conversion.getSrcTy()->isIntOrIntVectorTy(1) ||
      !type->getScalarType()->isBFloatTy())
    return;
  conversion.replaceAllUsesWith(
      llvm::IRBuilder<>(&conversion)
          .CreateSelect(conversion.getOperand(0),
                        llvm::ConstantFP::get(type, -1),
                        llvm::ConstantFP::getZero(type)));
  conversion.eraseFromParent();
}

}  // namespace

void AvoidMiscompiles(llvm::Module& module) {
  for (llvm::GlobalVariable& variable : module.globals()) {
    if (variable.hasInitializer()) MendInitializer(variable);
  }
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction :
         llvm::make_early_inc_range(llvm::instructions(function))) {
      if (auto* conversion = llvm::dyn_cast<llvm::SIToFPInst>(&instruction)) {
        MendConversion(*conversion);
      }
    }
  }
}

}  // namespace kiln::nvptx
