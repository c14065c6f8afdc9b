#include "inputs/mlir/words.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"

namespace kiln::mlir_input {
namespace {

namespace arith = mlir::arith;
namespace vector = mlir::vector;
namespace LLVM = mlir::LLVM;
using mlir::Type;
using mlir::Value;
using mlir::VectorType;
using Builder = mlir::ImplicitLocOpBuilder;
using Map = llvm::function_ref<Value(Value)>;

// Converts `value` to `type` with `There`, and the result with `Back`.
template <typename There, typename Back = There>
Value MapAs(Builder& builder, Type type, Value value, Map map) {
  return Back::create(
      builder, value.getType(),
      MapWords(builder, There::create(builder, type, value), map));
}

Value MapInteger(Builder& builder, Value value, Map map) {
  const Type type = value.getType();
  const unsigned bits = type.getIntOrFloatBitWidth();
  const Type word = builder.getI32Type();
  if (bits == 32) return map(value);
  if (bits % 32 != 0) {
    return MapAs<arith::ExtUIOp, arith::TruncIOp>(
        builder, builder.getIntegerType(llvm::alignTo(bits, 32)), value, map);
  }
  Value result = arith::ConstantIntOp::create(builder, type, 0);
  for (unsigned first = 0; first < bits; first += 32) {
    const Value shift = arith::ConstantIntOp::create(builder, type, first);
    const Value mapped = map(arith::TruncIOp::create(
        builder, word, arith::ShRUIOp::create(builder, value, shift)));
    result = arith::OrIOp::create(
        builder, result,
        arith::ShLIOp::create(
            builder, arith::ExtUIOp::create(builder, type, mapped), shift));
  }
  return result;
}

Value MapVector(Builder& builder, Value value, VectorType type, Map map) {
  const int64_t count = type.getNumElements();
  if (type.getRank() != 1) {
    return MapAs<vector::ShapeCastOp>(
        builder, VectorType::get({count}, type.getElementType()), value, map);
  }
  if (count == 1) {
    return vector::BroadcastOp::create(
        builder, type,
        MapWords(builder, vector::ExtractOp::create(builder, value, 0), map));
  }
  const Type whole =
      builder.getIntegerType(count * type.getElementTypeBitWidth());
  return MapAs<vector::BitCastOp>(builder, VectorType::get({1}, whole), value,
                                  map);
}

}  // namespace

Value MapWords(Builder& builder, Value value, Map map) {
  builder.getContext()->loadDialect<vector::VectorDialect>();
  const Type type = value.getType();
  const Type element = mlir::getElementTypeOrSelf(type);
  const Type i64 = builder.getI64Type();
  auto shape = llvm::dyn_cast<VectorType>(type);
  if (llvm::isa<LLVM::LLVMPointerType>(type))
    return MapAs<LLVM::PtrToIntOp, LLVM::IntToPtrOp>(builder, i64, value, map);
  if (!element.isSignlessIntOrIndexOrFloat() ||
      (type != element && (!shape || shape.isScalable()))) {
    builder.emitError("lanes cannot exchange a value of type ") << type;
    return {};
  }
  if (element.isIndex()) {
    return MapAs<arith::IndexCastOp>(
        builder, shape ? Type(shape.clone(i64)) : i64, value, map);
  }
  if (shape) return MapVector(builder, value, shape, map);
  if (type.isInteger()) return MapInteger(builder, value, map);
  return MapAs<arith::BitcastOp>(
      builder, builder.getIntegerType(type.getIntOrFloatBitWidth()), value,
      map);
}

Value ConstantWord(Builder& builder, int32_t number) {
  return arith::ConstantIntOp::create(builder, number, 32);
}

Value CallIntrinsic(Builder& builder, llvm::StringRef name,
                    mlir::ValueRange arguments, unsigned bits) {
  return LLVM::CallIntrinsicOp::create(builder, builder.getIntegerType(bits),
                                       builder.getStringAttr(name), arguments)
      .getResult(0);
}

}  // namespace kiln::mlir_input
