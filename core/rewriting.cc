#include "core/rewriting.h"

#include "core/conversions.h"
#include "llvm/IR/Module.h"

namespace kiln {
namespace {

// Without those that spoke of a type that has changed.
llvm::AttributeList AttributesFor(llvm::AttributeList attributes,
                                  llvm::FunctionType* from,
                                  llvm::FunctionType* to) {
  llvm::LLVMContext& context = to->getContext();
  if (from->getReturnType() != to->getReturnType())
    attributes = attributes.removeAttributesAtIndex(
        context, llvm::AttributeList::ReturnIndex);
  for (unsigned i = 0; i < to->getNumParams(); ++i) {
    if (from->getParamType(i) != to->getParamType(i))
      attributes = attributes.removeParamAttributes(context, i);
  }
  return attributes;
}

llvm::Value* Pack(const Carrier& carrier, llvm::IRBuilder<>& b,
                  llvm::Value* value, llvm::Type* type) {
  return value->getType() == type ? value : carrier.Pack(b, value, type);
}

void Unpack(const Carrier& carrier, llvm::IRBuilder<>& b, llvm::Value& carried,
            llvm::Value& old) {
  carried.takeName(&old);
  if (carried.getType() == old.getType()) {
    old.replaceAllUsesWith(&carried);
  } else {
    carrier.Unpack(b, &carried, old);
  }
}

// 0 for anything but a vector of integers such as i1, i12 or i24.
uint64_t CountOddElements(const llvm::Type* type) {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  const unsigned width = type->getScalarSizeInBits();
  return vector != nullptr && type->isIntOrIntVectorTy() &&
                 (width < 8 || !llvm::isPowerOf2_32(width))
             ? vector->getNumElements()
             : 0;
}

llvm::Value* ToBits(llvm::IRBuilder<>& b, llvm::Value* value) {
  const llvm::Type* type = value->getType();
  llvm::Type* bits = b.getIntNTy(type->getPrimitiveSizeInBits());
  if (CountOddElements(type) == 0) return b.CreateBitCast(value, bits);
  llvm::Value* whole = llvm::Constant::getNullValue(bits);
  for (uint64_t i = 0; i < CountOddElements(type); ++i) {
    // One poison element would spoil the others.
    llvm::Value* element = b.CreateFreeze(b.CreateExtractElement(value, i));
    whole = b.CreateOr(b.CreateShl(b.CreateZExt(element, bits),
                                   i * type->getScalarSizeInBits()),
                       whole);
  }
  return whole;
}

}  // namespace

void Replace(llvm::Instruction& instruction, llvm::Value* value) {
  instruction.replaceAllUsesWith(value);
  instruction.eraseFromParent();
}

llvm::AllocaInst* CreateSlot(llvm::IRBuilder<>& b, llvm::Type* type) {
  llvm::BasicBlock& entry = b.GetInsertBlock()->getParent()->getEntryBlock();
  return llvm::IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);
}

llvm::Value* ConvertToFloat(llvm::CastInst& conversion) {
  llvm::IRBuilder<> b(&conversion);
  return ConvertNumber(b, conversion.getOperand(0), conversion.getType(),
                       llvm::isa<llvm::SIToFPInst>(conversion));
}

llvm::Value* ShiftBits(llvm::IRBuilder<>& b, llvm::Value* value,
                       llvm::Type* type) {
  llvm::Value* whole = b.CreateZExtOrTrunc(
      ToBits(b, value), b.getIntNTy(type->getPrimitiveSizeInBits()));
  if (CountOddElements(type) == 0) return b.CreateBitCast(whole, type);
  llvm::Value* vector = llvm::PoisonValue::get(type);
  for (uint64_t i = 0; i < CountOddElements(type); ++i) {
    llvm::Value* element = b.CreateLShr(whole, i * type->getScalarSizeInBits());
    vector = b.CreateInsertElement(
        vector, b.CreateTrunc(element, type->getScalarType()), i);
  }
  return vector;
}

llvm::Function& Retype(llvm::Function& function, llvm::FunctionType* type,
                       const Carrier& carrier) {
  llvm::Function* changed = llvm::Function::Create(type, function.getLinkage(),
                                                   function.getAddressSpace());
  function.getParent()->getFunctionList().insert(function.getIterator(),
                                                 changed);
  changed->takeName(&function);
  changed->copyAttributesFrom(&function);
  changed->setComdat(function.getComdat());
  changed->setAttributes(AttributesFor(function.getAttributes(),
                                       function.getFunctionType(), type));
  changed->copyMetadata(&function, /*Offset=*/0);
  changed->splice(changed->end(), &function);
  for (llvm::BasicBlock& block : *changed) {
    auto* exit = llvm::dyn_cast<llvm::ReturnInst>(block.getTerminator());
    if (exit == nullptr || exit->getReturnValue() == nullptr) continue;
    llvm::IRBuilder<> b(exit);
    exit->setOperand(
        0, Pack(carrier, b, exit->getReturnValue(), type->getReturnType()));
  }
  if (!changed->empty()) {
    for (auto [old, carried] : llvm::zip(function.args(), changed->args())) {
      llvm::IRBuilder<> b(
          &*changed->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      Unpack(carrier, b, carried, old);
    }
  }
  function.replaceAllUsesWith(changed);
  function.eraseFromParent();
  return *changed;
}

void Retype(llvm::CallInst& call, llvm::FunctionType* type,
            const Carrier& carrier) {
  llvm::IRBuilder<> b(&call);
  llvm::SmallVector<llvm::Value*> arguments(call.args());
  for (unsigned i = 0; i < type->getNumParams(); ++i)
    arguments[i] = Pack(carrier, b, arguments[i], type->getParamType(i));
  llvm::SmallVector<llvm::OperandBundleDef> bundles;
  call.getOperandBundlesAsDefs(bundles);
  llvm::CallInst* changed =
      b.CreateCall(type, call.getCalledOperand(), arguments, bundles);
  changed->setCallingConv(call.getCallingConv());
  changed->setAttributes(
      AttributesFor(call.getAttributes(), call.getFunctionType(), type));
  Unpack(carrier, b, *changed, call);
  call.eraseFromParent();
}

}  // namespace kiln
