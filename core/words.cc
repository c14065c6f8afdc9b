#include "core/words.h"

#include "llvm/ADT/SmallVectorExtras.h"

namespace kiln {
namespace {

using llvm::Value;

llvm::FixedVectorType* WordsFor(Builder& b, const llvm::Type* type) {
  return llvm::FixedVectorType::get(
      b.getInt32Ty(),
      llvm::divideCeil(type->getPrimitiveSizeInBits().getFixedValue(), 32));
}

// Extends or truncates the bits, if the sizes differ.
Value* Recast(Builder& b, Value* value, llvm::Type* type) {
  const unsigned from = value->getType()->getPrimitiveSizeInBits();
  const unsigned to = type->getPrimitiveSizeInBits();
  if (from != to) {
    value = b.CreateZExtOrTrunc(b.CreateBitCast(value, b.getIntNTy(from)),
                                b.getIntNTy(to));
  }
  return b.CreateBitCast(value, type);
}

}  // namespace

llvm::SmallVector<Value*> ToWords(Builder& b, llvm::ArrayRef<Value*> values) {
  llvm::SmallVector<Value*> words;
  for (Value* value : values) {
    llvm::FixedVectorType* type = WordsFor(b, value->getType());
    if (type->getNumElements() == 1) {
      words.push_back(Recast(b, value, b.getInt32Ty()));
      continue;
    }
    Value* all = Recast(b, value, type);
    for (uint64_t i = 0; i < type->getNumElements(); ++i)
      words.push_back(b.CreateExtractElement(all, i));
  }
  return words;
}

Value* FromWords(Builder& b, llvm::ArrayRef<Value*> words, llvm::Type* type) {
  llvm::FixedVectorType* whole = WordsFor(b, type);
  if (whole->getNumElements() == 1) return Recast(b, words[0], type);
  Value* all = llvm::Constant::getNullValue(whole);
  for (uint64_t i = 0; i < words.size(); ++i)
    all = b.CreateInsertElement(all, words[i], i);
  return Recast(b, all, type);
}

Value* MapWords(Builder& b, Value* value,
                llvm::function_ref<Value*(Value*)> move) {
  return FromWords(b, llvm::map_to_vector(ToWords(b, value), move),
                   value->getType());
}

}  // namespace kiln
