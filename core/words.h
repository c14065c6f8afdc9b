// Values as 32-bit words, which is how instructions among lanes take them.

#ifndef KILN_CORE_WORDS_H_
#define KILN_CORE_WORDS_H_

#include "core/lowering.h"

namespace kiln {

// The bits of numbers or vectors as i32s, each value filled up with zeros.
llvm::SmallVector<llvm::Value*> ToWords(Builder& b,
                                        llvm::ArrayRef<llvm::Value*> values);

// The inverse, for one value. Words that are missing count as zero.
llvm::Value* FromWords(Builder& b, llvm::ArrayRef<llvm::Value*> words,
                       llvm::Type* type);

// Applies `move` to each word of `value`.
llvm::Value* MapWords(Builder& b, llvm::Value* value,
                      llvm::function_ref<llvm::Value*(llvm::Value*)> move);

}  // namespace kiln

#endif  // KILN_CORE_WORDS_H_
