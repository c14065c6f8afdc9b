// Helpers for the rewrites of errata.

#ifndef KILN_CORE_REWRITING_H_
#define KILN_CORE_REWRITING_H_

#include "llvm/IR/IRBuilder.h"

namespace kiln {

// Gives the uses of `instruction` to `value`, and erases it.
void Replace(llvm::Instruction& instruction, llvm::Value* value);

// A stack slot in the entry block of the builder's function.
llvm::AllocaInst* CreateSlot(llvm::IRBuilder<>& b, llvm::Type* type);

// Converts an integer of any width to a float, with one rounding and with
// nothing but what every code generator gets right.
llvm::Value* ConvertToFloat(llvm::CastInst& conversion);

// A bitcast that cuts off or adds zeros where the sizes differ. The elements of
// a vector are shifted in and out one by one, unless they are bytes or words.
llvm::Value* ShiftBits(llvm::IRBuilder<>& b, llvm::Value* value,
                       llvm::Type* type);

// How a value crosses a call as another type than its own.
class Carrier {
 public:
  virtual ~Carrier() = default;

  virtual llvm::Value* Pack(llvm::IRBuilder<>& b, llvm::Value* value,
                            llvm::Type* carried) const = 0;
  // Leaves `old` without uses.
  virtual void Unpack(llvm::IRBuilder<>& b, llvm::Value* carried,
                      llvm::Value& old) const = 0;
};

// These replace a function, or one call, by one of another type with as many
// parameters. A function and its calls need the same treatment.
llvm::Function& Retype(llvm::Function& function, llvm::FunctionType* type,
                       const Carrier& carrier);
void Retype(llvm::CallInst& call, llvm::FunctionType* type,
            const Carrier& carrier);

}  // namespace kiln

#endif  // KILN_CORE_REWRITING_H_
