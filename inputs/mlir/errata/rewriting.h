// Helpers for the rewrites of MLIR's errata.

#ifndef KILN_INPUTS_MLIR_ERRATA_REWRITING_H_
#define KILN_INPUTS_MLIR_ERRATA_REWRITING_H_

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/TypeUtilities.h"

namespace kiln::mlir_input {

using Builder = mlir::ImplicitLocOpBuilder;
using Results = llvm::SmallVector<mlir::Value, 2>;

// Calls `rewrite` with each `Op` and a builder in front of it. The results that
// it returns, if any, replace the operation's; a null one is a failure.
template <typename Op, typename Rewrite>
bool ForEach(mlir::Operation* module, Rewrite rewrite) {
  const mlir::WalkResult walked = module->walk([&](Op operation) {
    Builder builder(operation->getLoc(), operation);
    const Results results = rewrite(builder, operation);
    if (llvm::is_contained(results, mlir::Value()))
      return mlir::WalkResult::interrupt();
    if (!results.empty()) {
      operation->replaceAllUsesWith(results);
      operation->erase();
    }
    return mlir::WalkResult::advance();
  });
  return !walked.wasInterrupted();
}

// `element`, or a vector of it if `like` is one.
inline mlir::Type WithElements(mlir::Type like, mlir::Type element) {
  auto shape = llvm::dyn_cast<mlir::VectorType>(like);
  return shape ? shape.clone(element) : element;
}

// `number`, in each element of a `type`.
inline mlir::Value Splat(Builder& builder, mlir::Type type,
                         mlir::TypedAttr number) {
  if (auto shape = llvm::dyn_cast<mlir::VectorType>(type))
    number = mlir::DenseElementsAttr::get(shape, number);
  return mlir::arith::ConstantOp::create(builder, number);
}

// An integer or a vector of them, with operators that build `arith` operations.
// They take it to be unsigned, and a number to be of its type.
class Integer {
 public:
  Integer(Builder& builder, mlir::Value value)
      : builder_(&builder), value_(value) {}

  operator mlir::Value() const { return value_; }  // NOLINT

  Integer Like(uint64_t number) const {
    const mlir::Type element = mlir::getElementTypeOrSelf(value_);
    const unsigned bits =
        element.isIndex() ? 64 : element.getIntOrFloatBitWidth();
    const auto attribute = builder_->getIntegerAttr(
        element, llvm::APInt(64, number).zextOrTrunc(bits));
    return {*builder_, Splat(*builder_, value_.getType(), attribute)};
  }

  template <typename Op>
  Integer With(auto other) const {
    return {*builder_, Op::create(*builder_, value_, Operand(other))};
  }
  Integer operator+(auto b) const { return With<mlir::arith::AddIOp>(b); }
  Integer operator-(auto b) const { return With<mlir::arith::SubIOp>(b); }
  Integer operator*(auto b) const { return With<mlir::arith::MulIOp>(b); }
  Integer operator&(auto b) const { return With<mlir::arith::AndIOp>(b); }
  Integer operator|(auto b) const { return With<mlir::arith::OrIOp>(b); }
  Integer operator^(auto b) const { return With<mlir::arith::XOrIOp>(b); }
  Integer operator<<(auto b) const { return With<mlir::arith::ShLIOp>(b); }
  Integer operator>>(auto b) const { return With<mlir::arith::ShRUIOp>(b); }

  Integer Is(mlir::arith::CmpIPredicate predicate, auto other) const {
    return {*builder_, mlir::arith::CmpIOp::create(*builder_, predicate, value_,
                                                   Operand(other))};
  }

  // Of an i1.
  Integer Choose(mlir::Value if_set, mlir::Value if_clear) const {
    return {*builder_,
            mlir::arith::SelectOp::create(*builder_, value_, if_set, if_clear)};
  }

 private:
  mlir::Value Operand(uint64_t number) const { return Like(number); }
  static mlir::Value Operand(mlir::Value value) { return value; }

  Builder* builder_;
  mlir::Value value_;
};

}  // namespace kiln::mlir_input

#endif  // KILN_INPUTS_MLIR_ERRATA_REWRITING_H_
